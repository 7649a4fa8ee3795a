# The embedded runner, as the Python module sattcp._runner. pip builds it for a wheel, and
# sattcp.build for a checkout. The OMNeT++ library has its own build, by opp_makemake.
cmake_minimum_required(VERSION 3.21)
project(sattcp LANGUAGES CXX)

option(SATTCP_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE models CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.cc)
list(FILTER models EXCLUDE REGEX "^src/hosts/(omnetpp|embedded/python|tun)/")

# One unit, so that the compiler inlines across the models.
add_library(models OBJECT ${models})
set_target_properties(models PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(models PUBLIC src)
target_link_libraries(models PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)
# Fused multiplications would round otherwise than the OMNeT++ library does.
target_compile_options(models PRIVATE -Wall -Wextra -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT SATTCP_SANITIZE
        AND CMAKE_BUILD_TYPE STREQUAL Release)
    # The handlers of events inline all that they call, so -O3 would only slow the build. By default
    # GCC merges loads that then wait for their stores, and clears each small struct with x86's slow
    # string instructions. More inlining and alignment gain about 4% in `make bench`.
    target_compile_options(models PRIVATE -O2 -fno-tree-vectorize -fno-plt -fno-math-errno
        -finline-limit=400 --param=inline-unit-growth=100 -falign-functions=64 -falign-jumps=32
        $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mstringop-strategy=unrolled_loop>)
endif()
if(SATTCP_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(models PUBLIC ${sanitizers} -g1 -Werror -D_GLIBCXX_ASSERTIONS)
    target_link_options(models PUBLIC ${sanitizers})
endif()

nanobind_add_module(_runner NOSTRIP src/hosts/embedded/python/Binding.cc)
target_link_libraries(_runner PRIVATE models)

# The same models for real packets. Only the program around them needs Linux.
file(GLOB emulator CONFIGURE_DEPENDS src/hosts/tun/*.cc)
add_library(emulator OBJECT EXCLUDE_FROM_ALL ${emulator})
set_target_properties(emulator PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(emulator PRIVATE -Wall -Wextra -ffp-contract=off)
target_link_libraries(emulator PUBLIC models)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT SATTCP_SANITIZE)
    file(GLOB program CONFIGURE_DEPENDS src/hosts/tun/linux/*.cc)
    add_executable(sattcp-link ${program})
    set_target_properties(sattcp-link PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(sattcp-link PRIVATE -Wall -Wextra -ffp-contract=off)
    target_link_libraries(sattcp-link PRIVATE emulator models)
    install(TARGETS sattcp-link RUNTIME DESTINATION sattcp)
endif()

# For --simulator linux: the program that makes a run, and the one process of its guest. A checkout
# builds them when they are first needed.
if(TARGET sattcp-link AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    file(GLOB driver CONFIGURE_DEPENDS src/hosts/tun/guest/*.cc)
    add_executable(sattcp-kernel ${driver})
    set_target_properties(sattcp-kernel PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(sattcp-kernel PRIVATE -Wall -Wextra -ffp-contract=off)
    target_link_libraries(sattcp-kernel PRIVATE emulator models)

    add_executable(sattcp-agent src/hosts/tun/guest/agent/Agent.cc)
    set_target_properties(sattcp-agent PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_include_directories(sattcp-agent PRIVATE src)
    target_compile_options(sattcp-agent PRIVATE -Wall -Wextra -march=x86-64 -fno-exceptions
        -fno-stack-protector -U_GLIBCXX_ASSERTIONS)
    target_link_options(sattcp-agent PRIVATE -static -nostdlib -Wl,--entry=serve)
    add_dependencies(sattcp-kernel sattcp-agent)
    if(SKBUILD)
        install(TARGETS sattcp-kernel sattcp-agent RUNTIME DESTINATION sattcp)
    else()
        set_target_properties(sattcp-kernel sattcp-agent PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endif()

if(GTest_ROOT)
    find_package(GTest REQUIRED)
    file(GLOB tests CONFIGURE_DEPENDS tests/unit/*.cc)
    add_executable(unit-tests EXCLUDE_FROM_ALL ${tests})
    set_target_properties(unit-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(unit-tests PRIVATE -Wall -Wextra)
    target_link_libraries(unit-tests PRIVATE emulator models GTest::gtest_main)
    # conda-forge's build needs the C++ library that comes with it.
    target_link_directories(unit-tests PRIVATE "${GTest_ROOT}/lib")
endif()

# The models also travel as sources, to be compiled against the user's OMNeT++ and INET.
install(TARGETS _runner LIBRARY DESTINATION sattcp)
install(DIRECTORY ini ned simulations src DESTINATION sattcp/_project
    REGEX "/(results|Makefile|libsattcp[^/]*|\\.qtenvrc)$" EXCLUDE)
install(DIRECTORY kernel DESTINATION sattcp/_project
    REGEX "/(\\..*|vmlinux\\.h|Module\\.symvers|modules\\.order)$|\\.(k?o|mod|mod\\.c)$" EXCLUDE)
install(DIRECTORY analysis/published analysis/reference DESTINATION sattcp/_project/analysis)
