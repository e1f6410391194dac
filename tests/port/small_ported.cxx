#include <amp.h>
using namespace concurrency;

struct   particle { float x, v; };   // Odd spacing stays.
AMP_STRUCT(particle, x, v)

float damp(float v) restrict(amp, cpu) { return v * 0.5f; }
val<float> damp(val<float> v) restrict(amp) { return v * 0.5f; }
int untouched(int n) restrict(amp, cpu) { return n + 1; }

float step(array_view<particle> all, array_view<int> count) {
	parallel_for_each(all.extent.tile<4>(), [=](tiled_index<4> t) restrict(amp) {
		const int turns = untouched(2);
		tile_static<float[4]> speeds;  /* shared */
		val<particle> p = all[t];
		for (int k = 0; k < 3; ++k) p.x += k * turns;
		speeds[t.local[0]] = damp(p.v);
		count[val(0)] = val<int>(p.x);
	});
	index<1> last(3);
	return damp(all.at(last).v) + last[0].value();
}
