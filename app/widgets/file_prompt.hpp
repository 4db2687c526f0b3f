#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gyro {

struct Ui;

/// A dialog that asks for a file: a folder's listing, and a field that takes any path.
class FilePrompt {
public:
    using Action = std::function<void(const std::filesystem::path&)>;

    /// `extension` may list several, with spaces between.
    void toOpen(std::string title, std::string extension, Action action);

    /// It asks again before it overwrites.
    void toSave(std::string title, const std::string& suggestedName, Action action);

    /// Adds a field for a picture's size to the open dialog.
    void askForSize(glm::ivec2& size) { size_ = &size; }

    bool isOpen() const { return static_cast<bool>(action_); }
    void draw(Ui& ui);

private:
    void enter(const std::filesystem::path& folder);
    bool drawListing();
    void drawSize(Ui& ui);
    void accept();

    std::string title_, extension_, name_;
    Action action_;
    glm::ivec2* size_ = nullptr;
    std::string nameProblem_, sizeProblem_;
    bool saving_ = false, justOpened_ = false;
    std::filesystem::path folder_;
    std::filesystem::path toReplace_;   ///< The file that the user has been warned of.
    std::vector<std::string> entries_;  ///< Folders end in a slash.
};

}  // namespace gyro
