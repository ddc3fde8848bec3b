"""--from on the many forms in which one fact reaches a post."""

from support import Case
from test_paste import NO_PLATFORM, RADEON

AMD_CLINFO = "Number of platforms: 1\n  Platform Name: AMD Accelerated Parallel Processing\nNumber of devices: 0\n"
LOADER = "miner: error while loading shared libraries: libOpenCL.so.1: cannot open shared object file: No such file or directory"


class Forms(Case):
    def test_each_list_of_hardware_shows_the_kernel_driver(self):
        for tool, text in (
            ("lshw", "  *-display\n    product: GK104 [GeForce GTX 770]\n    vendor: NVIDIA Corporation\n"
                     "    bus info: pci@0000:01:00.0\n    configuration: driver=%s latency=0\n"),
            ("davinci-resolve-checker", "Presented GPUs:\n\tGK104 [GeForce GTX 770] (kernel driver in use: %s)\n"),
        ):
            report = self.diagnosis(text % "nouveau")
            self.assertEqual((report["paste"]["recognised"], report["primary"]), ([tool], "nouveau-bound"))
            self.assertIsNone(self.diagnosis(text % "nouveau" + text % "nvidia")["primary"], tool)

    def test_a_virtual_display_is_known_without_its_id(self):
        text = "00:02.0 VGA compatible controller: VMware SVGA II Adapter\n" + NO_PLATFORM
        self.assertIn("Install PoCL", str(self.diagnosis(text)["findings"]))
        self.assertNotIn("Install PoCL", str(self.diagnosis("My cloud server has an NVIDIA card\n" + text)["findings"]))

    def test_each_list_of_packages_shows_a_runtime_only_if_it_is_installed(self):
        for installed, offered in (
            ("rocm-opencl-runtime.x86_64 6.2.1-2.fc41 @updates", "rocm-opencl-runtime.x86_64 6.2.1-2.fc41 updates"),
            ("extra/rocm-opencl-runtime 6.2.4-1 [installed]", "extra/rocm-opencl-runtime 6.2.4-1"),
            ("i+ | rocm-opencl-runtime | package | 6.2.1-1 | x86_64 | rocm", "   | rocm-opencl-runtime | package | 6.2.1-1 | x86_64 | rocm"),
        ):
            self.assertEqual(self.diagnosis(RADEON + NO_PLATFORM + installed)["primary"], "unexplained", installed)
            self.assertEqual(self.diagnosis(RADEON + NO_PLATFORM + offered)["primary"], "gpu-not-listed", offered)

    def test_another_tools_rows_add_nothing_to_clinfos_listing(self):
        for more in ("Agent 1\n Name: Ryzen\n Device Type: CPU\n", "Number of platforms: 2\n Index: 0\n Name: Clover\n"):
            report = self.diagnosis(RADEON + AMD_CLINFO + more)
            self.assertEqual((report["devices"], report["primary"]), ([], "unexplained"), more)

    def test_a_message_is_known_however_it_is_broken_or_linked(self):
        for text in (LOADER.replace("shared object", "shared\nobject"), LOADER.replace("shared object", "sha\nred object"),
                     LOADER.replace("libOpenCL.so", "[libOpenCL.so](http://libopencl.so/)")):
            self.assertEqual(self.diagnosis(text)["primary"], "loader-missing", text)
        unrelated = "My AMD card has no OpenCL. The user is in the group that owns /dev/kfd\nmkdir: /opt/x: Permission denied"
        self.assertIsNone(self.diagnosis(unrelated)["primary"])

    def test_the_systems_messages_are_known_in_other_languages(self):
        german = "libOpenCL.so.1: Kann die Shared-Object-Datei nicht öffnen: Datei oder Verzeichnis nicht gefunden"
        self.assertIn("libOpenCL.so.1", self.output("explain", german))
        for text, primary in (
            (german, "loader-missing"),
            ("$ clinfo\n段错误 (核心已转储)\n", "driver-crash"),
            (NO_PLATFORM + "ls: невозможно получить доступ к '/etc/OpenCL/vendors': Нет такого файла или каталога", "runtime-missing"),
        ):
            self.assertEqual(self.diagnosis(text)["primary"], primary, text)

    def test_a_setting_an_example_and_a_size_are_no_card(self):
        for text in ("AMD OpenCL fails with ROC_ENABLE_PRE_VEGA=1", "GPU: [e.g. NVIDIA RTX 2080] integrated", "OpenCL on a Ryzen 7 with 250 GB"):
            self.assertNotIn("Mentioned", self.output("--from", "-", stdin=text))

    def test_one_of_several_models_is_not_picked(self):
        self.assertIn("RX 470/480/570 (", self.output("--from", "-", stdin="GPU: AMD ATI Radeon RX 470/480/570"))

    def test_the_gpu_that_draws_does_not_displace_the_other(self):
        text = "GPU: NVIDIA GeForce GTX 1650\nOpenGL renderer string: Mesa Intel(R) UHD Graphics 630\n" + NO_PLATFORM
        self.assertIn("Mentioned GeForce GTX 1650", self.output("--from", "-", stdin=text))

    def test_root_in_a_container_is_given_no_sudo(self):
        for user, command in (("root", "apt-get update"), ("al", "sudo apt-get update")):
            report = self.diagnosis(f"Ubuntu 24.04\n{user}@3fa9c1d2e7b0:/$ miner\n" + LOADER)
            self.assertEqual(report["findings"][0]["fix"]["commands"][0], command)

    def test_an_error_is_known_as_bindings_spell_it(self):
        for line, name in (("pyopencl.LogicError: create_buffer failed: invalid buffer size", "CL_INVALID_BUFFER_SIZE"),
                           ("what():  Invalid Work Group Size", "CL_INVALID_WORK_GROUP_SIZE")):
            self.assertIn(name, str(self.diagnosis(line)["findings"]))
        self.assertEqual(self.diagnosis("OpenCL\nwhat():  invalid value")["findings"], [])

    def test_the_host_of_a_virtual_machine_is_not_the_posters_system(self):
        self.assertEqual(self.diagnosis("VirtualBox on Windows 11\n" + NO_PLATFORM)["primary"], "unexplained")
        self.assertIsNone(self.diagnosis("Windows 11\n" + NO_PLATFORM)["primary"])

    def test_a_boards_model_is_read_as_the_device_tree_has_it(self):
        self.assertEqual(self.diagnosis("NVIDIA Jetson Nano Developer Kit\0\n" + NO_PLATFORM)["primary"], "gpu-unsupported")
