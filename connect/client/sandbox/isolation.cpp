#include "connect/client/sandbox/isolation.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/capability.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "connect/client/sandbox/landlock.hpp"
#include "connect/client/wire/http.hpp"

namespace retsim::client {
namespace {

// From the child to retsim. The last one carries the listening socket.
struct SetupMessage {
  pid_t pid = getpid();
  int error_number = 0;
  // Addresses from before the fork, so they are valid in both processes.
  const char* operation = "";
  const char* path = "";
};

// A SetupMessage with room for one descriptor.
struct SetupPacket {
  SetupMessage message;
  iovec payload{&message, sizeof message};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &payload,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

void send_setup_message(const Descriptor& socket, const SetupMessage& message,
                        int descriptor = -1) {
  SetupPacket packet{message};
  cmsghdr* rights = CMSG_FIRSTHDR(&packet.header);
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (descriptor < 0) packet.header.msg_controllen = 0;
  sendmsg(socket.number(), &packet.header, MSG_NOSIGNAL);
}

Error make_sandbox_error(std::string_view operation, int error_number) {
  return Error{fmt::format(
      "the client was not started, because its sandbox cannot be created: {} failed: {}.\n"
      "  The sandbox needs Linux 5.12 or later, and permission to create user namespaces.\n"
      "  In Docker, or in a workflow's `container`, add the options\n"
      "    --cap-add SYS_ADMIN --security-opt apparmor=unconfined\n"
      "  On Ubuntu 24.04 or later, run\n"
      "    sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0\n"
      "  --no-sandbox runs the client without it. The client can then reach the network and your\n"
      "  settings, so it may change real tables, delete real data and send real credentials.",
      operation, std::strerror(error_number))};
}

std::pair<pid_t, Descriptor> receive_setup_message(const Descriptor& socket) {
  SetupPacket packet;
  const ssize_t size =
      TEMP_FAILURE_RETRY(recvmsg(socket.number(), &packet.header, MSG_CMSG_CLOEXEC));
  if (size <= 0) throw make_sandbox_error("starting its process", size == 0 ? ESRCH : errno);
  const SetupMessage& message = packet.message;
  if (message.error_number != 0) {
    const std::string operand = *message.path == '\0' ? "" : " of " + in_quotes(message.path);
    throw make_sandbox_error(message.operation + operand, message.error_number);
  }
  int descriptor = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&packet.header)) {
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  }
  return {message.pid, Descriptor{descriptor}};
}

bool write_proc_file(pid_t pid, std::string_view name, std::string_view text) {
  const std::string path = fmt::format("/proc/{}/{}", pid, name);
  const Descriptor file{open(path.c_str(), O_WRONLY | O_CLOEXEC)};
  return file.is_open() && write(file.number(), text.data(), text.size()) == std::ssize(text);
}

// Maps each id to itself. Root maps every id, or it would lose access to other users' files.
// Any other user may map only its own.
void write_id_map(pid_t pid, const std::string& name, id_t own_id) {
  std::string all_ids;
  std::ifstream own_map{"/proc/self/" + name};
  for (std::uint64_t first = 0, outer = 0, count = 0; own_map >> first >> outer >> count;) {
    all_ids += fmt::format("{0} {0} {1}\n", first, count);
  }
  if (geteuid() == 0 && write_proc_file(pid, name, all_ids)) return;
  if (name == "gid_map") write_proc_file(pid, "setgroups", "deny");
  if (write_proc_file(pid, name, fmt::format("{0} {0} 1\n", own_id))) return;
  const int error_number = errno;
  throw make_sandbox_error("writing " + name, error_number);
}

// Creates whatever is missing of the mount's target. The mount itself reports a failure.
void create_mount_point(const Mount& mount) {
  const std::string& path = mount.path.native();
  std::array<char, PATH_MAX> prefix{};
  if (access(path.c_str(), F_OK) == 0 || path.size() >= prefix.size()) return;
  for (std::size_t index = 0; index < path.size(); ++index) {
    if (index > 0 && path[index] == '/') mkdir(prefix.data(), 0755);
    prefix.at(index) = path[index];
  }
  if (mount.is_directory) {
    mkdir(path.c_str(), 0755);
  } else {
    mknod(path.c_str(), S_IFREG | 0644, 0);
  }
}

int set_read_only(int directory, const char* path) {
  mount_attr attributes{.attr_set = MOUNT_ATTR_RDONLY};
  return mount_setattr(directory, path, AT_EMPTY_PATH | AT_RECURSIVE, &attributes,
                       sizeof attributes);
}

}  // namespace

Isolation::Isolation(MountPlan plan) : plan_(std::move(plan)), sources_(plan_.mounts.size()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw make_sandbox_error("socketpair", errno);
  }
  parent_socket_ = move_above_standard_streams(Descriptor{ends[0]});
  child_socket_ = move_above_standard_streams(Descriptor{ends[1]});
}

Descriptor Isolation::wait_for_listener() {
  child_socket_.close();
  const pid_t pid = receive_setup_message(parent_socket_).first;
  write_id_map(pid, "uid_map", geteuid());
  write_id_map(pid, "gid_map", getegid());
  send(parent_socket_.number(), "", 1, MSG_NOSIGNAL);
  return receive_setup_message(parent_socket_).second;
}

void Isolation::isolate_child() {
  // The inherited descriptors may be connections, or may use up the limit.
  constexpr int socket_number = STDERR_FILENO + 1;
  dup2(child_socket_.number(), socket_number);
  closefrom(socket_number + 1);
  std::construct_at(&child_socket_, socket_number);  // Assignment would close the old number again.

  enter_namespaces();
  apply_mounts();
  const Descriptor listener = open_listener();
  drop_privileges();
  send_setup_message(child_socket_, {}, listener.number());
  child_socket_.close();
}

int Isolation::check_call(long result, const char* operation, const char* path) const {
  if (result >= 0) return static_cast<int>(result);
  send_setup_message(child_socket_, {.error_number = errno, .operation = operation, .path = path});
  _exit(126);
}

void Isolation::enter_namespaces() const {
  check_call(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS),
             "unshare");
  send_setup_message(child_socket_, {});
  char ids_are_mapped = 0;
  if (TEMP_FAILURE_RETRY(read(child_socket_.number(), &ids_are_mapped, 1)) != 1) _exit(126);
  // Spark and others bind to the address of the host's name, which the sandbox does not have.
  constexpr std::string_view host_name = "localhost";
  check_call(sethostname(host_name.data(), host_name.size()), "sethostname");
}

Descriptor Isolation::clone_tree(const char* path, bool is_read_only) const {
  const int tree = open_tree(AT_FDCWD, path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
  if (tree < 0 && (errno == ENOENT || errno == EACCES)) return Descriptor{};
  check_call(tree, "open_tree", path);
  if (is_read_only) check_call(set_read_only(tree, ""), "mount_setattr", path);
  return Descriptor{tree};
}

void Isolation::apply_mounts() {
  check_call(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "mount", "/");
  // The sources are cloned before anything hides them or makes them read-only.
  for (std::size_t index = 0; index < plan_.mounts.size(); ++index) {
    const Mount& entry = plan_.mounts[index];
    if (entry.kind != Mount::Kind::read_only && entry.kind != Mount::Kind::writable) continue;
    sources_[index] = clone_tree(entry.path.c_str(), entry.kind == Mount::Kind::read_only);
  }
  check_call(set_read_only(AT_FDCWD, "/"), "mount_setattr", "/");
  for (std::size_t index = 0; index < plan_.mounts.size(); ++index) {
    apply_mount(plan_.mounts[index], std::move(sources_[index]));
  }
  // The inherited working directory is still the one below the new mounts.
  check_call(chdir(plan_.working_directory.c_str()), "chdir", plan_.working_directory.c_str());
}

void Isolation::apply_mount(const Mount& entry, Descriptor source) const {
  using enum Mount::Kind;
  const char* const path = entry.path.c_str();
  const bool is_restriction = entry.kind == write_protected || entry.kind == masked;
  if (is_restriction && access(path, F_OK) != 0) return;
  if (entry.kind == empty_directory || source.is_open()) create_mount_point(entry);

  int result = 0;
  if (entry.kind == empty_directory || (entry.kind == masked && entry.is_directory)) {
    result = mount("tmpfs", path, "tmpfs", MS_NOSUID | MS_NODEV, "mode=0700");
  } else {
    if (is_restriction) source = clone_tree(entry.kind == masked ? "/dev/null" : path, true);
    if (!source.is_open()) return;
    result = move_mount(source.number(), "", AT_FDCWD, path,
                        MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS);
  }
  // A target that was removed since the plan was made has nothing left to hide.
  if (result < 0 && errno != ENOENT) check_call(result, "mount", path);
}

Descriptor Isolation::open_listener() const {
  Descriptor listener{check_call(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket")};
  ifreq interface{};
  std::ranges::copy(std::string_view{"lo"}, interface.ifr_name);
  interface.ifr_flags = IFF_UP;
  check_call(ioctl(listener.number(), SIOCSIFFLAGS, &interface), "enabling the loopback interface");
  check_call(listen_on_loopback(listener, sandbox_port), "listen");
  return listener;
}

// Root keeps only its rights over files and users, so it cannot undo the mounts. Any other user
// loses all capabilities at exec.
void Isolation::drop_privileges() const {
  constexpr std::array kept{CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_FSETID,
                            CAP_KILL,  CAP_SETGID,       CAP_SETUID, CAP_NET_BIND_SERVICE};
  for (int capability = 0; prctl(PR_CAPBSET_READ, capability) >= 0; ++capability) {
    if (std::ranges::contains(kept, capability)) continue;
    check_call(prctl(PR_CAPBSET_DROP, capability), "dropping capabilities");
  }
  check_call(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "setting no_new_privs");
  check_call(restrict_to_own_processes(), "applying the Landlock rules");
}

}  // namespace retsim::client
