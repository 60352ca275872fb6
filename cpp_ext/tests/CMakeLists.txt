add_library(readers STATIC readers.cc)
if(SANITIZED_TESTS)
  # Only the parts of the core that the readers need, as a sanitized build is slow.
  list(FILTER core_sources INCLUDE REGEX "/(common|lm|tables|nnjm)/[^/]+$")
  target_sources(readers PRIVATE ${core_sources} ${kernel_objects})
else()
  target_link_libraries(readers PUBLIC core)
endif()
target_include_directories(readers PUBLIC ..)
target_link_libraries(readers PUBLIC Threads::Threads warnings)

add_executable(test_readers test_readers.cc)
target_link_libraries(test_readers PRIVATE readers)

if(SANITIZED_TESTS AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  target_compile_options(readers PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_readers fuzz_readers.cc)
  target_link_libraries(fuzz_readers PRIVATE readers -fsanitize=fuzzer)
endif()
