#include <amp.h>
using namespace concurrency;

struct   particle { float x, v; };   // Odd spacing stays.

float damp(float v) restrict(amp, cpu) { return v * 0.5f; }
int untouched(int n) restrict(amp, cpu) { return n + 1; }

float step(array_view<particle> all, array_view<int> count) {
	parallel_for_each(all.extent.tile<4>(), [=](tiled_index<4> t) restrict(amp) {
		const int turns = untouched(2);
		tile_static float speeds[4];  /* shared */
		particle p = all[t];
		for (int k = 0; k < 3; ++k) p.x += k * turns;
		speeds[t.local[0]] = damp(p.v);
		count[0] = p.x;
	});
	index<1> last(3);
	return damp(all[last].v) + last[0];
}
