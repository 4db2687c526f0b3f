#pragma once

#include <optional>
#include <string>
#include <vector>

#include "render/gl.hpp"

namespace gyro {

struct Ui;

/// A dialog that shows every preset with its picture from assets/gallery.
class Gallery {
public:
    void open() { isDue_ = true; }
    /// Returns the name of the preset that the user has chosen, if any.
    std::optional<std::string> draw(Ui& ui);

private:
    void loadPictures();

    bool isDue_ = false;
    std::vector<gl::Texture> pictures_;
};

}  // namespace gyro
