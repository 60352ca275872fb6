# A library of its own, so that _native loads without torch. It uses only torch's stable ABI.
find_library(torch_cpu torch_cpu PATHS ${TORCH_DIR}/lib NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_library(_torch_ops MODULE operators.cc)
target_include_directories(_torch_ops SYSTEM PRIVATE ${TORCH_DIR}/include)
target_compile_definitions(_torch_ops PRIVATE TORCH_TARGET_VERSION=0x020a000000000000) # 2.10
target_link_libraries(_torch_ops PRIVATE core warnings ${torch_cpu})
# No search path: the build's torch may be a temporary one, and the user's is loaded already.
set_target_properties(_torch_ops PROPERTIES PREFIX "" SUFFIX ".so" SKIP_BUILD_RPATH ON
                                            LIBRARY_OUTPUT_DIRECTORY ${PACKAGE_DIR})
install(TARGETS _torch_ops DESTINATION .)
