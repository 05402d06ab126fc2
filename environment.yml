# All that ducktb needs, from conda-forge, with no root. scripts/test-conda builds and tests in it.
name: ducktb
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - tbb-devel
  - hdf5
  - libhwy
  - libdeflate
  - lz4-c
  - xxhash
  - cli11
  - fmt
  - nlohmann_json
  - libboost-devel
  # The web page
  - nodejs
  # ducktb-mpi. On a cluster, leave it out and load the site's own MPI.
  - openmpi
  # The Python package and the scripts
  - python
  - numpy
  - pandas
  - h5py
  - xarray
  - h5netcdf
  - matplotlib-base
  # The tests
  - gtest
  - gmock
  - rapidcheck
  - pip
  - pytest
  - libnetcdf
