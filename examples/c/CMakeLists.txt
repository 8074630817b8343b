cmake_minimum_required(VERSION 3.21)
project(square C)

find_package(Vulkan REQUIRED)
include(../../cmake/Halfshade.cmake)

halfshade_add_shaders(shaders MANIFEST ../shaders.toml)
add_executable(square main.c gpu.c)
target_link_libraries(square PRIVATE shaders Vulkan::Vulkan)
