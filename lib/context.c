#include "lib/context.h"
