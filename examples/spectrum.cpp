// A library routine between two kernels: the Fourier transform finds three tones in a second of noise.
#include <amp/amp.hpp>
#include <amp/fft.hpp>
#include <amp/random.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "support/example.hpp"
#include "support/picture.hpp"

namespace {

using amp::val;

struct tone {
  int hertz;
  float amplitude;
};

constexpr std::array<tone, 3> tones{{{440, 1.0F}, {1000, 0.3F}, {3520, 0.6F}}};
constexpr int top_hertz = 4000;

void record(amp::array_view<float> sound) {
  const int rate = sound.extent[0];
  const amp::philox noise(1);
  amp::parallel_for_each(sound.extent, [=](amp::index<1> idx) {
    val<float> pressure = noise.normal(idx[0]);
    for (const auto [hertz, amplitude] : tones)
      pressure += amplitude * sinpi(2 * val<float>(idx[0] * hertz % rate) / rate);
    sound[idx] = pressure;
  });
}

// One second of sound gives an element for each whole frequency.
amp::array<float> amplitudes_of(amp::array_view<const float> sound) {
  amp::array<std::complex<float>> spectrum(sound.extent[0] / 2 + 1);
  amp::real_fft(sound, spectrum);
  amp::array<float> amplitudes(top_hertz);
  amp::parallel_for_each(amplitudes.extent,
                         [&](amp::index<1> idx) { amplitudes[idx] = 2 * abs(spectrum[idx]) / sound.extent[0]; });
  return amplitudes;
}

void plot(const std::vector<float>& amplitudes, const std::string& path) {
  constexpr int width = 800, height = 300;
  std::vector<std::uint32_t> pixels(width * height, 0xffffff);
  for (int hertz = 0; hertz < top_hertz; ++hertz)
    for (int y = 0; y < height && static_cast<float>(y) < 0.9F * height * amplitudes[hertz]; ++y)
      pixels[(height - 1 - y) * width + hertz * width / top_hertz] = 0xa04010;
  example::write_png(path, width, height, pixels);
}

}  // namespace

int main(int argc, char** argv) try {
  int rate = 44100;
  std::string path = "spectrum.png";
  example::parse(argc, argv, "Finds the tones in a second of noisy sound, and plots its spectrum up to 4 kHz.",
                 {example::option("rate", rate, 2 * top_hertz, 500'000, "Samples in the second; any number will do"),
                  example::file("OUTPUT", path, "The PNG file to write")});
  example::require_writable(path);

  const amp::array_view<float> sound(rate);
  record(sound);
  const std::vector<float> amplitudes = amplitudes_of(sound);

  std::vector<float> errors = amplitudes;
  for (const auto [hertz, amplitude] : tones) errors[hertz] -= amplitude;
  bool agree = true;
  for (int hertz = 0; hertz < top_hertz; ++hertz) {
    if (amplitudes[hertz] > 0.15F) std::printf("%4d Hz, amplitude %.2f\n", hertz, amplitudes[hertz]);
    agree &= std::abs(errors[hertz]) < 0.1F;
  }
  example::check(agree, "the spectrum has the three tones, and otherwise only faint noise");
  plot(amplitudes, path);
} catch (const std::exception& error) {
  return example::fail(error);
}
