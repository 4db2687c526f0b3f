#pragma once

#include "app/cli/options.hpp"
#include "sim/base/error.hpp"

namespace gyro {

/// A run that was asked to stop, and has. All of its ranks end by themselves.
class Stopped : public Error {
public:
    using Error::Error;
};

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
