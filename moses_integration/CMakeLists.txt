add_library(phrase_scorer OBJECT phrase_scorer.cc)
target_include_directories(phrase_scorer PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(phrase_scorer PUBLIC core PRIVATE warnings)

# What `hybrid-mt moses build` needs at the user's, who may have no C++20 compiler and no CMake.
if(nanobind_DIR)
  set(kit ${PACKAGE_DIR}/moses/kit)
  add_library(hybrid_nnjm STATIC $<TARGET_OBJECTS:phrase_scorer> ${kernel_objects}
              "$<FILTER:$<TARGET_OBJECTS:core>,INCLUDE,/(common|nnjm)/[^/]+.o>")
  set_target_properties(hybrid_nnjm PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${kit} LINKER_LANGUAGE CXX)
  foreach(name hybrid_nnjm.cc phrase_scorer.h)
    configure_file(${name} ${kit}/${name} COPYONLY)
  endforeach()
  install(DIRECTORY ${kit} DESTINATION moses)
endif()
