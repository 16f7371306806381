#include "ref/backend.h"
#include "simd/vector.h"
