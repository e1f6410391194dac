// The path tracer of one pixel, in the C that OpenCL C, C++ and ISPC share. Its includer defines INPUT, FUNCTION,
// UNIFORM and VARYING.

struct triple {
  float x, y, z;
};
#ifdef __OPENCL_VERSION__
typedef struct triple triple;
#endif

FUNCTION triple make(float x, float y, float z) {
  triple made = {x, y, z};
  return made;
}

FUNCTION triple plus(triple a, triple b) { return make(a.x + b.x, a.y + b.y, a.z + b.z); }
FUNCTION triple minus(triple a, triple b) { return make(a.x - b.x, a.y - b.y, a.z - b.z); }
FUNCTION triple times(triple a, float by) { return make(a.x * by, a.y * by, a.z * by); }
FUNCTION float inner(triple a, triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
FUNCTION triple unit(triple a) { return times(a, 1.0f / sqrt(inner(a, a))); }

FUNCTION float draw(VARYING unsigned int* UNIFORM state) {
  *state = *state * 1664525u + 1013904223u;
  return (float)(int)(*state >> 8) * (1.0f / 8388608.0f) - 1.0f;
}

FUNCTION int nearest(INPUT spheres, triple from, triple along, VARYING float* UNIFORM range) {
  int found = -1;
  for (UNIFORM int i = 0; i < 9; ++i) {
    const triple to_centre = minus(make(spheres[6 * i], spheres[6 * i + 1], spheres[6 * i + 2]), from);
    const float middle = inner(to_centre, along);
    const float square = middle * middle - inner(to_centre, to_centre) + spheres[6 * i + 3] * spheres[6 * i + 3];
    if (square > 0.0f) {
      const float root = sqrt(square);
      const float entry = middle - root > 0.01f ? middle - root : middle + root;
      if (entry > 0.01f && entry < *range) {
        *range = entry;
        found = i;
      }
    }
  }
  return found;
}

FUNCTION float brightness(INPUT spheres, triple along, VARYING unsigned int* UNIFORM state) {
  const triple sun = make(0.48f, 0.8f, -0.36f);
  triple from = make(0.0f, 1.0f, -6.0f);
  float light = 0, weight = 1;
  for (UNIFORM int bounce = 0; bounce < 5; ++bounce) {
    float range = 1e9f;
    const int hit = nearest(spheres, from, along, &range);
    if (hit < 0) return light + weight * (0.4f + 0.3f * along.y);
    from = plus(from, times(along, range));
    const triple normal = unit(minus(from, make(spheres[6 * hit], spheres[6 * hit + 1], spheres[6 * hit + 2])));
    const float cosine = inner(along, normal);
    const float material = spheres[6 * hit + 5];
    weight *= spheres[6 * hit + 4];
    if (material == 0.0f) {
      float to_sun = 1e9f;
      if (inner(normal, sun) > 0.0f)
        if (nearest(spheres, from, sun, &to_sun) < 0) light += weight * inner(normal, sun);
      const float x = draw(state);
      const float y = draw(state);
      along = unit(plus(normal, times(make(x, y, draw(state)), 0.57f)));
    } else {
      const float ratio = cosine < 0.0f ? 0.667f : 1.5f;
      const float square = 1.0f - ratio * ratio * (1.0f - cosine * cosine);
      if (material == 1.0f || square < 0.0f) {
        along = minus(along, times(normal, 2.0f * cosine));
      } else {
        const float root = sqrt(square);
        along = plus(times(along, ratio), times(normal, (cosine < 0.0f ? -root : root) - ratio * cosine));
      }
    }
  }
  return light;
}

FUNCTION float trace_pixel(INPUT spheres, UNIFORM int n, UNIFORM int row, int column) {
  const UNIFORM float scale = 1.0f / (UNIFORM float)n;
  unsigned int state = (unsigned int)(row * n + column) * 2654435761u;
  float sum = 0;
  for (UNIFORM int sample = 0; sample < 4; ++sample) {
    const float x = ((float)column + 0.5f * draw(&state)) * scale - 0.5f;
    const float y = 0.3f - ((float)row + 0.5f * draw(&state)) * scale;
    sum += brightness(spheres, unit(make(x, y, 1.0f)), &state);
  }
  return 0.25f * sum;
}
