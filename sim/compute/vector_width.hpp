// Runs a CPU's hot loop with the widest vectors that the processor has.

#pragma once

namespace gyro {

template <typename Body>
[[gnu::flatten]] void withAnyVectors(const Body& body) {
    body.template operator()<4>();
}

#ifdef __x86_64__
#define GYRO_FOR_AVX2 gnu::target("avx2,fma,f16c")
#define GYRO_FOR_AVX512 gnu::target("avx512f,avx512dq,avx512vl,avx512bw,fma,f16c")

template <typename Body>
[[GYRO_FOR_AVX2, gnu::flatten]] void withAvx2(const Body& body) {
    body.template operator()<8>();
}

template <typename Body>
[[GYRO_FOR_AVX512, gnu::flatten]] void withAvx512(const Body& body) {
    body.template operator()<16>();
}
#endif

/// Calls `body.operator()<kFloats>()`, with all that it calls compiled for vectors of that many floats.
/// `lanes` is as in CpuOptions.
template <typename Body>
void withWidestVectors([[maybe_unused]] int lanes, const Body& body) {
#ifdef __x86_64__
    if (lanes % 16 == 0 && __builtin_cpu_supports("avx512bw") != 0) return withAvx512(body);
    if (lanes % 8 == 0 && __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("fma") != 0)
        return withAvx2(body);
#endif
    withAnyVectors(body);
}

}  // namespace gyro
