// C++ AMP's two keywords, for the tool's own parse. This comes before every file, since they need no header.
//
// The headers in this folder declare C++ AMP as it was, with plain types. They are never compiled into a program.
#pragma once
#pragma clang system_header

// Each restriction becomes a pragma, which tells the tool of it and leaves nothing for the parser.
#define restrict(...) AMP_PORT_RESTRICT(__VA_ARGS__)
#define AMP_PORT_RESTRICT(first, ...) \
  AMP_PORT_PRAGMA(amp_port_restrict first __VA_ARGS__) AMP_PORT_IF_ONLY_##first(__VA_ARGS__)
#define AMP_PORT_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define AMP_PORT_IF_ONLY_cpu(...)
#define AMP_PORT_IF_ONLY_auto(...)

// The attribute makes a function a separate overload, which wins wherever the two match equally well.
#define AMP_PORT_PREFERRED __attribute__((enable_if(true, "")))
#ifdef AMP_PORT_OVERLOADS
// `restrict(amp)` alone gets it, except on the lines where the tool has found that it cannot stand, as before `->`.
#define AMP_PORT_IF_ONLY_amp(...) AMP_PORT_SECOND(__VA_OPT__(, ), AMP_PORT_UNLESS_AT(__LINE__), )
#define AMP_PORT_UNLESS_AT(line) AMP_PORT_UNLESS_AT_NUMBER(line)
#define AMP_PORT_UNLESS_AT_NUMBER(line) AMP_PORT_SECOND(AMP_PORT_NO_ATTRIBUTE_AT_##line, AMP_PORT_PREFERRED, )
#define AMP_PORT_SECOND(...) AMP_PORT_SECOND_OF(__VA_ARGS__)
#define AMP_PORT_SECOND_OF(first, second, ...) second
#else
#define AMP_PORT_IF_ONLY_amp(...)
#endif

#define tile_static __attribute__((annotate("tile_static"))) static
