#pragma once

#include "app/lessons/lesson_player.hpp"
#include "app/panels/lab.hpp"

namespace gyro {

/// What the user asks of the lesson as a whole.
enum class LessonRequest : std::uint8_t { None, Reload, Close };

LessonRequest drawLessonPanel(Lab& lab, LessonPlayer& player, bool& presents, Area area);
void handleLessonKeys(const Ui& ui, LessonPlayer& player);

}  // namespace gyro
