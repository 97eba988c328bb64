#pragma once

// Users' programs include the Error type by this path.
#include "base/error.hpp"
