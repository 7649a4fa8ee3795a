#pragma once

#include <memory>

#include "apps/Application.h"

namespace sattcp {

// The NED type of each name describes the application.
std::unique_ptr<Application> makeFileClient(const Application::Context& context);
std::unique_ptr<Application> makeWebClient(const Application::Context& context);
std::unique_ptr<Application> makeVideoClient(const Application::Context& context);
std::unique_ptr<Application> makeShortFlowClient(const Application::Context& context);
std::unique_ptr<Application> makePingClient(const Application::Context& context);
std::unique_ptr<Application> makeObjectServer(const Application::Context& context);
std::unique_ptr<Application> makeSplitProxy(const Application::Context& context);

} // namespace sattcp
