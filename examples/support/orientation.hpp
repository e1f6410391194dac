// A camera stores a photo as its sensor saw it, and notes in the file's Exif data how to turn it.
#pragma once

#include <string_view>

#include "picture.hpp"

namespace example {

// Turns and mirrors a picture as the file that it came from asks. Exif data that is missing or damaged asks nothing.
picture upright(picture stored, std::string_view file);

}  // namespace example
