#pragma once

#include <optional>

#include "sim/io/files.hpp"
#include "sim/parallel/communicator.hpp"
#include "sim/run/simulation.hpp"

namespace gyro {

/// Brings a batch to the host, a piece of bounded size at a time.
class RecordReader {
public:
    explicit RecordReader(Device& device) : device_(device), piece_(device, std::size_t{1} << 16) {}

    void read(const RecordBatch& batch, const std::function<void(const std::vector<Secondary>&)>& take);

private:
    Device& device_;
    Buffer<Secondary> piece_;
};

/// Streams every secondary of a simulation into a .npy file, which has its name only after commit().
class RecordFile {
public:
    RecordFile(Simulation& simulation, const std::filesystem::path& path);
    RecordFile(const RecordFile&) = delete;
    RecordFile& operator=(const RecordFile&) = delete;
    ~RecordFile() { simulation_.watchSecondaries({}); }

    /// Records that were made elsewhere: before a checkpoint, or by another rank.
    void append(std::string_view bytes);

    /// Hands `take` all records so far.
    void replay(const ByteSink& take);

    /// The root's file takes in those of the others.
    void commit(Communicator& ranks);

private:
    Simulation& simulation_;
    RecordReader reader_;
    OutputFile file_;
    std::size_t bytes_ = 0;
};

struct RecordForecast {
    double records = 0;
    double shareOfRun = 1;  ///< What the trial covered. The rest is taken to go on alike.
};

/// How many records a run of `simulation`'s scene will make, from a trial of at most a second or two with
/// fewer particles and strong thinning.
RecordForecast forecastRecords(Simulation& simulation);

}  // namespace gyro
