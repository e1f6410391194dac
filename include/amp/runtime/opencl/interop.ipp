// Keeps homes coherent with commands that an application queues itself.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "amp/runtime/memory/managed_source.hpp"
#include "amp/runtime/memory/registry.hpp"
#include "amp/runtime/opencl/backend.hpp"
#include "amp/runtime/opencl/interop.hpp"
#include "amp/support/process/fork.hpp"

namespace amp::detail::runtime::opencl {

AMP_DETAIL_API std::shared_ptr<queue> driver_queue_of(const std::shared_ptr<queue>& target) {
  refuse_inherited_drivers();
  queue* const found = target->owner.info.is_direct ? target->twin() : target.get();
  if (found != nullptr && found->owner.info.backend == backend_name) return {target, found};
  throw runtime_exception('"' + target->owner.info.name + "\" has no OpenCL behind it: " +
                          (found == nullptr ? "install an OpenCL driver for the CPU, such as PoCL."
                                            : "use a view of an OpenCL accelerator."));
}

AMP_DETAIL_API std::shared_ptr<queue> queue_for_source(const std::shared_ptr<queue>& target) {
  return target->owner.info.is_direct ? driver_queue_of(target) : target;
}

// `target` comes from `driver_queue_of`.
inline const stream& native_stream_of(queue& target) { return static_cast<const stream&>(*target.connection()); }

inline buffer_handle retained(cl_mem buffer) {
  check(clRetainMemObject(buffer), "retain a buffer");
  return buffer_handle(buffer);
}

// Views made separately over one buffer share a source, so that they alias.
class adopted_buffers {
 public:
  std::shared_ptr<source> source_for(const std::shared_ptr<queue>& on, cl_mem buffer, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    std::erase_if(sources_, [](const auto& each) { return each.second.expired(); });
    std::shared_ptr<managed_source> found = sources_[buffer].lock();
    if (!found) {
      found = std::make_shared<managed_source>(origin::adopted_buffer, on);
      immortal<registry>().allocate(*found, bytes, 1);
      locked_home(*found)->adopt(on, as_buffer(retained(buffer)));
      sources_[buffer] = found;
      return found;
    }
    const locked_home current(*found);
    const replica& original = current->replica_in(found->own_queue->connection()->owner);
    current->deliver(current->all(), original);
    current->set_holders(contiguous(current->all()), original.location);
    return found;
  }

 private:
  fork_aware_mutex mutex_;
  std::unordered_map<cl_mem, std::weak_ptr<managed_source>> sources_;
};

AMP_DETAIL_API std::shared_ptr<queue> adopt_queue(cl_command_queue native) {
  if (native == nullptr) throw runtime_exception("the OpenCL queue to adopt is null.");
  refuse_inherited_drivers();
  const auto property = [&]<class Value>(Value /*type*/, cl_command_queue_info key) {
    return query<Value>(clGetCommandQueueInfo, native, key);
  };
  if ((property(cl_command_queue_properties{}, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw unsupported_feature("an out-of-order OpenCL queue cannot be adopted: make an in-order one in its context.");
  }
  device& owner = immortal<backend>().adopt(property(cl_device_id{}, CL_QUEUE_DEVICE));
  const std::shared_ptr<runtime::context> around = owner.adopt_context(property(cl_context{}, CL_QUEUE_CONTEXT));
  check(clRetainCommandQueue(native), "retain a queue");
  return std::make_shared<queue>(owner, false, std::make_shared<stream>(around, queue_handle(native), false));
}

AMP_DETAIL_API std::shared_ptr<source> adopt_buffer(const std::shared_ptr<queue>& on, cl_mem buffer, std::size_t bytes,
                                                    intent wanted) {
  if (buffer == nullptr) throw runtime_exception("the OpenCL buffer to adopt is null.");
  refuse_inherited_drivers();
  const auto property = [&]<class Value>(Value /*type*/, cl_mem_info key) {
    return query<Value>(clGetMemObjectInfo, buffer, key);
  };
  if (property(cl_mem_object_type{}, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    throw runtime_exception("only an OpenCL buffer can be adopted, and this is an image.");
  }
  if (property(cl_context{}, CL_MEM_CONTEXT) != share(on).context) {
    throw runtime_exception(
        "the OpenCL buffer is in another context than the accelerator_view: adopt a queue of its own.");
  }
  const std::size_t size = property(std::size_t{}, CL_MEM_SIZE);
  if (size < bytes) {
    throw runtime_exception("an OpenCL buffer of " + std::to_string(size) + " bytes is too small for a view of " +
                            std::to_string(bytes) + '.');
  }
  const cl_mem_flags flags = property(cl_mem_flags{}, CL_MEM_FLAGS);
  if ((flags & CL_MEM_READ_ONLY) != 0 && wanted == intent::write) {
    throw runtime_exception("the OpenCL buffer is read-only: adopt it with const elements.");
  }
  if ((flags & CL_MEM_WRITE_ONLY) != 0) throw runtime_exception("a write-only OpenCL buffer cannot be adopted.");
  on->give_way_to_twin();
  return immortal<adopted_buffers>().source_for(driver_queue_of(on), buffer, size);
}

AMP_DETAIL_API native_queue handles_of(const std::shared_ptr<queue>& target) {
  const stream& on = native_stream_of(*driver_queue_of(target));
  return {context_of(on).device_id, context_of(on).native.get(), on.native.get()};
}

AMP_DETAIL_API native_queue share(const std::shared_ptr<queue>& target) {
  const native_queue handles = handles_of(target);
  driver_queue_of(target)->is_shared = true;
  return handles;
}

AMP_DETAIL_API cl_command_queue share_in_order(const std::shared_ptr<queue>& target) {
  cl_command_queue native = share(target).queue;
  target->give_way_to_twin();
  return native;
}

AMP_DETAIL_API lent_range::lent_range(const std::shared_ptr<queue>& on, std::shared_ptr<source> of, byte_range range,
                                      intent wanted)
    : on_(driver_queue_of(on)), of_(std::move(of)), writes_(wanted == intent::write) {
  share(on_);
  if (range.empty()) return;
  const stream& lent_to = native_stream_of(*on_);
  lent_to.owner->throw_if_lost();
  const managed_source& whole = managed_source::of(*of_);
  const locked_home current(whole);
  in_home_ = whole.in_home(contiguous(range)).span();
  const replica& copy = current->replica_in(lent_to.owner);
  wait_list earlier;
  current->order_after_conflicts({copy.location, in_home_, writes_}, lent_to, earlier);
  current->send(in_home_, copy);
  if (!earlier.empty()) on_->mark(earlier);
  buffer_ = retained(native_of(copy.memory));
  ++current->loans;
}

AMP_DETAIL_API lent_range::~lent_range() {
  if (buffer_) unless_interrupted_by_fork([this] { take_back(); });
}

AMP_DETAIL_API void lent_range::take_back() {
  const locked_home current(managed_source::of(*of_));
  --current->loans;
  const region lent = contiguous(in_home_);
  try {
    const locations location = current->replica_in(on_->connection()->owner).location;
    const command_pointer last = on_->mark();
    current->record({location, in_home_, writes_}, last);
    if (writes_) current->set_holders(lent, location);
    if (location == on_host && current->is_callers_memory()) current->wait_for({on_host, in_home_, true});
  } catch (const runtime_exception&) {
    if (writes_) current->set_holders(lent, nowhere);  // Reading it reports the failure.
  }
}

}  // namespace amp::detail::runtime::opencl
