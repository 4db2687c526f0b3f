#include "sim/diagnostics/diagnostic.hpp"
#include "sim/emission/emission.hpp"
#include "sim/emission/record_reader.hpp"
#include "sim/io/npy.hpp"

namespace gyro {
namespace {

/// Streams every secondary into secondaries.npy. Each rank has a file, which has no name until the root's is
/// whole.
class RecordFile final : public Diagnostic {
public:
    explicit RecordFile(const RunContext& context)
        : ranks_(context.ranks),
          reader_(context.stepper.device()),
          file_(context.folder / "secondaries.npy") {
        file_.write(npyHeader(Secondary::kColumns, {0}));
        if (context.resumed != nullptr && ranks_.isRoot())
            context.resumed->stream("journal.records", [this](std::string_view bytes) { append(bytes); });
        listener_ = watchSecondaries(context.stepper, [this](const RecordBatch& batch) {
            reader_.read(batch, [this](const std::vector<Secondary>& records) { append(bytesOf(records)); });
        });
    }

    void save(ArchiveWriter& checkpoint) override {
        checkpoint.add("journal.records", [this](const ByteSink& send) { replay(send); });
    }

    void write() override {
        ranks_.collect(
            [this](const ByteSink& send) {
                if (!ranks_.isRoot()) replay(send);
            },
            [this](std::string_view bytes) { append(bytes); });
        if (!ranks_.isRoot()) return;
        file_.rewriteStart(npyHeader(Secondary::kColumns, {bytes_ / sizeof(Secondary)}));
        file_.commit();
    }

private:
    void append(std::string_view bytes) {
        file_.write(bytes);
        bytes_ += bytes.size();
    }

    void replay(const ByteSink& take) { file_.readBack(npyHeader(Secondary::kColumns, {0}).size(), take); }

    Communicator& ranks_;
    RecordReader reader_;

    OutputFile file_;
    std::size_t bytes_ = 0;
    SecondaryListener listener_;
};

}  // namespace

DiagnosticType recordFile() {
    return {[](const RunContext& context) -> std::unique_ptr<Diagnostic> {
                const Emission* emission = emissionOf(context.stepper);
                return emission != nullptr && emission->inputs().settings.records
                           ? std::make_unique<RecordFile>(context)
                           : nullptr;
            },
            {"secondaries.npy"},
            std::nullopt};
}

}  // namespace gyro
