// GL_EXT_debug_printf and both shader clocks.
// has: SPV_KHR_non_semantic_info OpString OpExtInst OpReadClockKHR Capability.ShaderClockKHR
#version 450
#extension GL_EXT_debug_printf : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_ARB_gpu_shader_int64 : require

void main() {
    debugPrintfEXT("start");
    debugPrintfEXT("%v2u %v2u\n", clock2x32ARB(), clockRealtime2x32EXT());
    debugPrintfEXT("%lu %lu", clockARB(), clockRealtimeEXT());
}
