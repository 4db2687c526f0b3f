name: gyrolume
channels:
  - conda-forge
  - nodefaults
dependencies:
  # GCC 12 is the newest compiler that every CUDA 12 and 13 toolkit accepts.
  - gxx=12
  - cmake>=3.25
  - ninja
  - assimp=6
  - cli11=2
  - fast_float=8
  - fmt=12
  - font-ttf-ubuntu
  - glad=0.1.36
  - glfw=3
  - glm=1
  - gmp=6
  - gtest=1
  - imgui=1.92
  - implot=0.17
  - libegl-devel
  - libgl-devel
  - libhwy=1
  - libpng=1.6
  - libxraylib=4
  - matplotlib-base
  - nanobind=2
  - nlohmann_json=3
  - numpy
  - openpmd-api=0.17=nompi*
  - patchelf
  - python=3.13
  - rapidcheck
  - scipy
  - tomlplusplus=3
  - zlib
