cmake_minimum_required(VERSION 3.26)
project(hybrid_mt LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
option(WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

find_package(Threads REQUIRED)

add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE -Wall -Wextra $<$<BOOL:${WARNINGS_AS_ERRORS}>:-Werror>)

# The core holds no Python and no torch, so that any C++ program can link it.
file(GLOB core_sources CONFIGURE_DEPENDS
     common/*.cc text/*.cc alignment/*.cc lm/*.cc tables/*.cc nnjm/*.cc search/*.cc features/*.cc)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(core PUBLIC Threads::Threads PRIVATE warnings)

if(PACKAGE_DIR)
  add_subdirectory(bindings)
endif()
