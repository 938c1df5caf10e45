#pragma once

#define WARPBOX_VERSION "0.3.0"
