#pragma once

#define WARPBOX_VERSION "0.1.0"
