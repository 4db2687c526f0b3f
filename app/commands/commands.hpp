#pragma once

#include "app/options.hpp"

namespace gyro {

void openWindow(const Options& options);
void simulate(const Options& options);
void render(const Options& options);
void probe(const Options& options);
void sweep(const Options& options);
void bench(const Options& options);
void chart(const Options& options);
void lesson(const Options& options);
void info(const Options& options);

}  // namespace gyro
