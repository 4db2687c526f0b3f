// CUDA-GL interop. The GL thread maps its buffer and copies the newest picture into it, device to device, on
// a stream that goes ahead of the simulation's. (Mapping fails on a thread that has no GL context.)

#include "render/vertex_upload.hpp"

// After GLAD, which stands in for the GL header that this one includes.
#include <cuda_gl_interop.h>

#include "sim/base/error.hpp"
#include "sim/compute/cuda_device.hpp"

namespace gyro {
namespace {

constexpr const char* kOffloadAdvice =
    " On a laptop with two GPUs, start gyrolume with __NV_PRIME_RENDER_OFFLOAD=1 and "
    "__GLX_VENDOR_LIBRARY_NAME=nvidia to draw on the NVIDIA one.";

class CudaUpload final : public VertexUpload {
public:
    explicit CudaUpload(bool allowInterop) : refusal_(allowInterop ? "" : "--no-interop was given") {}
    ~CudaUpload() override { unregister(); }

    void finish() override { checkCuda(cudaStreamSynchronize(stream_.get()), "handing particles to OpenGL"); }

    std::string_view route() const override { return refusal_.empty() ? "interop" : "host copy"; }

    std::string explanation() const override {
        if (refusal_.empty()) return "CUDA hands the particles to OpenGL inside the GPU's memory.";
        return fmt::format(
            "The particles reach OpenGL through the host's memory, as CUDA-GL interop is not in use: {}.{}",
            refusal_, gl::rendererName().find("NVIDIA") == std::string::npos ? kOffloadAdvice : "");
    }

private:
    void copy(const Vertex* vertices, std::size_t bytes) override {
        if (refusal_.empty()) {
            const cudaError_t status = copyInside(vertices, bytes);
            if (status == cudaSuccess) return;
            cudaGetLastError();
            refusal_ = fmt::format("{} refused it ({})", gl::rendererName(), cudaGetErrorString(status));
            unregister();
        }
        copyThroughHost(vertices, bytes);
    }

    cudaError_t copyInside(const Vertex* vertices, std::size_t bytes) {
        cudaError_t status = cudaSuccess;
        if (resource_ == nullptr)
            status =
                cudaGraphicsGLRegisterBuffer(&resource_, buffer(), cudaGraphicsRegisterFlagsWriteDiscard);
        if (status == cudaSuccess) status = cudaGraphicsMapResources(1, &resource_, stream_.get());
        if (status != cudaSuccess) return status;

        void* mapped = nullptr;
        std::size_t size = 0;
        status = cudaGraphicsResourceGetMappedPointer(&mapped, &size, resource_);
        if (status == cudaSuccess)
            status = cudaMemcpyAsync(mapped, vertices, bytes, cudaMemcpyDeviceToDevice, stream_.get());
        const cudaError_t unmapped = cudaGraphicsUnmapResources(1, &resource_, stream_.get());
        return status != cudaSuccess ? status : unmapped;
    }

    void copyThroughHost(const Vertex* vertices, std::size_t bytes) {
        if (bytes > pinnedBytes_) {
            pinned_ = makePinned(bytes);
            pinnedBytes_ = bytes;
        }
        checkCuda(cudaMemcpyAsync(pinned_.get(), vertices, bytes, cudaMemcpyDeviceToHost, stream_.get()),
                  "copying to the host");
        finish();
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), pinned_.get());
    }

    void releaseBuffer() override { unregister(); }

    void unregister() {
        cudaStreamSynchronize(stream_.get());
        if (resource_ != nullptr) cudaGraphicsUnregisterResource(std::exchange(resource_, nullptr));
    }

    CudaStream stream_ = makeStream(true);
    cudaGraphicsResource_t resource_ = nullptr;
    std::string refusal_;
    PinnedMemory pinned_;
    std::size_t pinnedBytes_ = 0;
};

}  // namespace

std::unique_ptr<VertexUpload> makeCudaUpload(bool allowInterop) {
    return std::make_unique<CudaUpload>(allowInterop);
}

}  // namespace gyro
