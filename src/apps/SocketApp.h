#pragma once

// The include path of release 0.1.
#include "inet/apps/SocketApp.h"
