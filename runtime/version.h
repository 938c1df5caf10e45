#pragma once

#define WARPBOX_VERSION "0.2.1"
