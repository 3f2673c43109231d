// Hands a frame from wire.py to the data sources, and asks for the next once it is on screen.
const FRAME_MS = 1000 / 30
const {ndarray} = Bokeh.require("core/util/ndarray")
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))

function scrolled(before, pixels, [rows, width]) {
  const fresh = pixels.length / rows
  const image = ndarray(rows * width, {dtype: "uint8", shape: [rows, width]})
  if (fresh < width) image.set(new Uint8Array(before.buffer, fresh))
  for (let row = 0; row < rows; row++)
    image.set(pixels.subarray(row * fresh, (row + 1) * fresh), (row + 1) * width - fresh)
  return image
}

for (const [number, {columns, pixels, shape}] of Object.entries(JSON.parse(frames.frame).changes)) {
  const source = sources[number]
  const data = {}
  if (shape) data.image = [scrolled(source.data.image[0], bytes(pixels), shape)]
  for (const [name, values] of Object.entries(columns ?? {}))
    data[name] = Array.isArray(values) ? values : new Float32Array(bytes(values).buffer)
  source.data = data
}

// A hidden tab gets no animation frames, so its rat waits.
requestAnimationFrame(function ask(now) {
  if (now - (frames.asked_at ?? 0) < FRAME_MS - 4) return requestAnimationFrame(ask)
  frames.asked_at = now
  frames.wanted++
})
