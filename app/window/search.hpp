#pragma once

#include <functional>
#include <string>
#include <vector>

namespace gyro {

class Workspace;

/// A dialog that finds any key of the scene, command, new thing, preset or lesson by some of its words.
class Search {
public:
    void open() { isDue_ = true; }
    bool isOpen() const { return isOpen_; }
    void draw(Workspace& workspace);

    struct Entry {
        std::string label, kind, help;
        std::string key;  ///< Of a scene key, whose control the dialog then shows.
        std::function<void()> run;
    };

private:
    void drawMatches(Workspace& workspace, bool isConfirmed);

    bool isDue_ = false, isOpen_ = false, isControlNew_ = false;
    std::string typed_, key_;
    int highlighted_ = 0;
    std::vector<Entry> entries_;
    std::function<void()> chosen_;
};

}  // namespace gyro
