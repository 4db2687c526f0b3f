#pragma once

#include <map>
#include <memory>

#include "sim/compute/archive.hpp"
#include "sim/particles/particle_view.hpp"

namespace gyro {

/// One value for each particle of a store, in the device's memory. It lasts as long as anything holds it.
template <typename T>
class Column {
public:
    Column() = default;
    explicit Column(std::shared_ptr<const Buffer<T>> values) : values_(std::move(values)) {}

    /// Null for a column that was not asked for.
    T* data() const { return values_ ? values_->data() : nullptr; }
    std::vector<T> read(std::size_t first, std::size_t count) const { return values_->read(first, count); }

private:
    std::shared_ptr<const Buffer<T>> values_;
};

/// Whether a column is state, which goes into checkpoints under the column's name, or is filled anew in each
/// step.
enum class Lifetime : std::uint8_t {
    Scratch,
    State,
    OptionalState,  ///< State that stays zero where a checkpoint lacks it, as one of an earlier release does.
};

/// One row of orbits.csv, and the first columns of particles.npy.
struct ParticleRecord {
    std::int64_t id;
    Vec3d x, u;
    std::int32_t status;
    std::uint32_t life;

    bool operator==(const ParticleRecord&) const = default;
};

/// One source's particles on one rank, as named columns. A pusher or a process asks for the columns that it
/// needs.
class ParticleStore {
public:
    /// For the columns of ParticleView, and for compacting the active list.
    static constexpr std::size_t kBytesEach = 3 * sizeof(Vec3d) + sizeof(Birth) + sizeof(Status) +
                                              sizeof(double) + sizeof(float) + 2 * sizeof(std::uint64_t);

    ParticleStore(Device& device, std::size_t count);

    /// The column of this name. Unless something still holds it, it is created and filled with zeros. So an
    /// action that replaces another after an edit finds its predecessor's values.
    template <typename T>
    Column<T> column(const std::string& name, Lifetime lifetime = Lifetime::Scratch) {
        Entry& entry = columns_[name];
        auto values = std::static_pointer_cast<const Buffer<T>>(entry.owner.lock());
        if (!values) {
            values = std::make_shared<const Buffer<T>>(*device_, count_);
            values->zero();
            entry = {values, values->data(), sizeof(T), lifetime};
        }
        return Column<T>(std::move(values));
    }

    std::size_t count() const { return count_; }
    ParticleView view() const {
        return {x_.data(),      u_.data(),       b_.data(),         birth_.data(),
                status_.data(), endTime_.data(), stepExcess_.data()};
    }
    /// `firstId` is the id of the store's first particle.
    std::vector<ParticleRecord> read(std::size_t first, std::size_t count, std::size_t firstId) const;
    const Column<Birth>& births() const { return birth_; }
    const Column<double>& endTimes() const { return endTime_; }

    ActiveList active() const { return {activeIndices_.data(), activeCount_}; }
    void activateAll();
    void forgetStepExcess() { device_->zero(stepExcess_.data(), count_ * sizeof(float)); }
    /// Takes the particles that have ended off the active list, if they are enough to be worth it.
    void compact();

    /// Saves or restores every column that is state. `sectionName` turns a column's name into its section's.
    void serialize(Archive& archive, Archive::Scope scope,
                   const std::function<std::string(const std::string&)>& sectionName);

private:
    struct Entry {
        std::weak_ptr<const void> owner;
        void* data = nullptr;
        std::size_t bytesEach = 0;
        Lifetime lifetime = Lifetime::Scratch;
    };

    Device* device_;
    std::size_t count_;
    std::map<std::string, Entry> columns_;
    Column<Vec3d> x_, u_, b_;
    Column<Birth> birth_;
    Column<Status> status_;
    Column<double> endTime_;
    Column<float> stepExcess_;

    std::size_t activeCount_;
    Buffer<std::uint64_t> activeIndices_, offsets_;
    Buffer<std::byte> scanScratch_;
};

struct FlagActive {
    const Status* status;
    ActiveList active;
    std::uint64_t* flags;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        flags[slot] = hasEnded(status[active[slot]]) ? 0 : 1;
    }
};

/// Gathers the flagged slots' particles into a shorter list, once the flags have been scanned into offsets.
struct ListFlagged {
    ActiveList from;
    const std::uint64_t* offsets;
    std::uint64_t* list;

    GYRO_HOST_DEVICE void operator()(std::size_t slot) const {
        if (offsets[slot + 1] > offsets[slot]) list[offsets[slot]] = from[slot];
    }
};

}  // namespace gyro
