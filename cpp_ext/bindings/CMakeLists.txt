find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOSTRIP ${binding_sources})
target_link_libraries(_native PRIVATE core phrase_scorer warnings)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PACKAGE_DIR})
nanobind_add_stub(_native_stub MODULE _native OUTPUT ${PACKAGE_DIR}/_native.pyi
                  PYTHON_PATH ${PACKAGE_DIR} DEPENDS _native)

add_subdirectory(torch)
