cmake_minimum_required(VERSION 3.26)
project(hybrid_mt LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
option(WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(SANITIZED_TESTS "Build with the address and undefined-behaviour sanitizers" OFF)
option(STABLE_ABI "Build one module for every Python from 3.11 on" ON)
# An editable install names the checkout's package. Any other install copies from here.
set(PACKAGE_DIR ${CMAKE_BINARY_DIR}/package CACHE PATH "Where the package's built files go")

if(SANITIZED_TESTS)
  add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  # Checks indices into mapped files, which the address sanitizer cannot see.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

find_package(Threads REQUIRED)

add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE -Wall -Wextra $<$<BOOL:${WARNINGS_AS_ERRORS}>:-Werror>)

# The core holds no Python and no torch, so that any C++ program can link it.
file(GLOB core_sources CONFIGURE_DEPENDS
     common/*.cc text/*.cc alignment/*.cc lm/*.cc tables/*.cc nnjm/*.cc search/*.cc features/*.cc
     constraints/*.cc tuning/*.cc selection/*.cc memory/*.cc drafts/*.cc tables/combine/*.cc
     cleaning/*.cc)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core PUBLIC Threads::Threads PRIVATE warnings)

# One kernel source, compiled per instruction set. Only these copies get the special flags.
function(add_kernel name table vector_bytes)
  add_library(kernel_${name} OBJECT nnjm/kernel/kernel.cc)
  target_include_directories(kernel_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(kernel_${name} PRIVATE KERNEL_NAME="${name}" KERNEL_TABLE=${table}
                                                    KERNEL_VECTOR_BYTES=${vector_bytes})
  target_compile_options(kernel_${name} PRIVATE -ffp-contract=fast ${ARGN})
  target_link_libraries(kernel_${name} PRIVATE warnings)
  target_sources(core PRIVATE $<TARGET_OBJECTS:kernel_${name}>)
  set(kernel_objects ${kernel_objects} $<TARGET_OBJECTS:kernel_${name}> PARENT_SCOPE)
endfunction()

add_kernel(portable kPortableKernel 16) # SSE2 on x86-64, NEON on AArch64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_kernel(avx2 kAvx2Kernel 32 -mavx2 -mfma)
  add_kernel(avx512 kAvx512Kernel 64 -mavx512f -mavx512bw -mfma)
  set_source_files_properties(nnjm/kernel_choice.cc PROPERTIES COMPILE_DEFINITIONS
                                                               HYBRID_MT_X86_KERNELS)
endif()

add_subdirectory(../moses_integration moses_integration)

if(nanobind_DIR)
  add_subdirectory(bindings)
endif()
add_subdirectory(tests EXCLUDE_FROM_ALL)
