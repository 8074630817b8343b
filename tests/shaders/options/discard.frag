// For SPIR-V 1.6, `discard` demotes unless it is asked to terminate.
// args[default]: --target-env vulkan1.3
// args[terminate]: --target-env vulkan1.3 --discard-is-terminate
// args[old]: --target-env vulkan1.2 --discard-is-terminate
// has[default]: OpDemoteToHelperInvocation
// lacks[default]: OpTerminateInvocation
// has[terminate]: OpTerminateInvocation
// lacks[terminate]: OpDemoteToHelperInvocation
// has[old]: OpKill
#version 460
void main() {
    if (gl_FragCoord.x < 1.0) discard;
}
