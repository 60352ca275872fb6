find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
if(STABLE_ABI)
  set(abi BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11)
endif()
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOSTRIP ${abi} ${binding_sources})
if(STABLE_ABI)
  # Python would prefer a module that an earlier build made for its version alone.
  add_custom_command(TARGET _native POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E rm -f ${PACKAGE_DIR}/_native.${Python_SOABI}.so)
endif()
target_link_libraries(_native PRIVATE core phrase_scorer warnings)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PACKAGE_DIR})
nanobind_add_stub(_native_stub MODULE _native OUTPUT ${PACKAGE_DIR}/_native.pyi
                  PYTHON_PATH ${PACKAGE_DIR} DEPENDS _native)
install(TARGETS _native DESTINATION .)
install(FILES ${PACKAGE_DIR}/_native.pyi DESTINATION .)

add_subdirectory(torch)
