// Pasted text, through its parsers, the checks and the renderers.
#include "base/input_error.hpp"
#include "base/lists.hpp"
#include "base/text.hpp"
#include "diagnosis/diagnosis.hpp"
#include "mutation.hpp"
#include "paste/paste.hpp"
#include "report/render.hpp"
#include "targets.hpp"

namespace cldoctor::fuzz {
namespace {
namespace pasted {

bool exercise(std::string_view bytes) {
    static const Knowledge knowledge;
    static const CardNames names(knowledge);
    Facts facts;
    try {
        facts = read_paste(bytes, knowledge, names);
    } catch (const InputError&) {
        return false;
    }
    const Report report = diagnose(facts, knowledge);
    require(report.verdict == Verdict::error || report.verdict == Verdict::unknown, "text proves no health");
    for (const Finding& finding : report.findings) {
        require(!finding.fix || !finding.fix->tried, "no trial is claimed");
        require(!finding.fix || !contains(join(finding.fix->commands), "evil"), "no command comes from the text");
    }
    require(!contains(render_text(report, {}) + render_forum(report, Markup::markdown), "\033"), "text stays text");
    return true;
}

Strings seeds() {
    return {
        ("al@box:~$ lspci -k\n01:00.0 VGA compatible controller: NVIDIA Corporation GK104 [GeForce GTX 770] (rev a1)\n"
         "\tKernel driver in use: nouveau\nDebian 12\nNumber of platforms 0\n"),
        ("Number of platforms 1\n Platform Name Clover\n Platform Name Clover\nNumber of devices 1\n Device Name AMD "
         "Radeon\n"
         " Device Type GPU\nDevice-1: AMD Navi 21 driver: amdgpu chip-ID: 1002:73bf bus-ID: 03:00.0\nUbuntu 24.04\n"),
        ("{ \"platforms\" : [ { \"CL_PLATFORM_NAME\" : \"rusticl\" } ], \"devices\" : [ { \"online\" : [ { "
         "\"CL_DEVICE_NAME\" : "
         "\"llvmpipe\" } ] } ], \"icd_loader\" : {} }\nName: gfx1030\nChip ID: 29631(0x73bf)\n"),
        ("| NVIDIA-SMI 470.1 Driver Version: 470.1 |\n| 0 GeForce GTX 770 Off | 00000000:01:00.0 On |\nUbuntu 22.04\n"
         "OpenCL Info:\nOpenCL Platform ID #1\nName....: Clover\nBackend Device ID #1\nType...: GPU\nName...: AMD\n"),
        ("[opencl_init] found 1 platform\n[opencl_init] found 1 device\nDEVICE: 0: 'cpu'\nPLATFORM NAME & VENDOR: a, "
         "b\n"
         "*** marked as disabled ***\nMay 1 10:00:00 box kernel: NVRM: Xid (PCI:0000:01:00): 79, gone\nerror: x "
         "[icd-unregistered]\n"),
        ("al@box:~$ clinfo -l\nPlatform #0: rusticl\n `-- Device #0: gfx1030\nIn the container:\nNumber of platforms "
         "0\n"
         "It crashes on my i5-8250U\n#0 0x7f in raise () from /lib/libc.so.6\n#1 0x7f in ?? () from /lib/libigdrcl.so\n"
         "Found: f /opt/CL/cl.h\nShown: files\n"),
        ("My RX 6600\nLinux 6.8.0\namdgpu/6.7: added\n/etc/modprobe.d/a.conf:1:blacklist amdgpu\n"
         "03:00.0 VGA compatible controller [0300]: AMD [1002:73ff]\n/etc/OpenCL/vendors/a.icd:liba.so^M$\n"
         "Trial of clinfo: AS=usual\nEnded: 139\nTrial of clinfo: OCL_ICD_VENDORS=/etc/OpenCL/vendors/a.icd\nEnded: "
         "139\n"
         "Trial of clinfo: OCL_ICD_VENDORS=/tmp/x\nEnded: 0\nTrial of clinfo: RUSTICL_ENABLE=radeonsi\n`-- Device #0: "
         "x\nEnded: 0\n"
         "Trial of clinfo: AS=usual\nEnded: 139\nShown: gpus modules drivers alone\n"),
        ("web-1 | Number of platforms 0\nweb-1 | dlerror: libx.so.1: cannot open shared object file\nRX 6600, Debian "
         "12\n"
         "crw-rw---- 1 root render 226, 128 May 6 07:08 renderD128\nuid=1000(al) gid=1000(al) groups=1000(al)\n"
         "/etc/OpenCL/vendors/nvidia.icd:libnvidia-opencl.so.1\nii intel-opencl-icd 22.43-1 "
         "amd64\nRUSTICL_ENABLE=iris\n"
         "libnvidia-opencl.so.1 (libc6,x86-64) => /lib/libnvidia-opencl.so.1\nShown: nodes drivers variables\n")};
}

std::string mutate(std::string bytes, Random& random) {
    static const Strings words{"evil",
                               "; evil",
                               "\033[1m",
                               "\n> ",
                               "\nPlatform #0: rusticl\n",
                               "\n `-- Device #0: gfx1030\n",
                               "\nNumber of devices 9\n",
                               "\nDevice Type: GPU\n",
                               "\nPlatform Name x\n",
                               " [10de:0a29]",
                               "\n  FAIL GPU 02:00.0 RX 6800: x\n",
                               "\nKernel modules: x\n"};
    return random.one_in(8) ? bytes + random.pick(seeds()) : edited(std::move(bytes), words, random);
}

}  // namespace pasted
}  // namespace

Target paste_target() { return {"paste", pasted::exercise, pasted::seeds, pasted::mutate}; }

}  // namespace cldoctor::fuzz
