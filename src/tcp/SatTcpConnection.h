#pragma once

// The include path of release 0.1.
#include "inet/tcp/SatTcpConnection.h"
