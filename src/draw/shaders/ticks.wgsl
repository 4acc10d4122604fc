// Chooses and labels a ruler's ticks, a thread to each. It is done here because an automatic range is known
// only to the GPU.

@group(0) @binding(3) var<storage, read_write> marks: array<Mark>;

const SUPERSCRIPT = 256u;

var<private> label: array<u32, TICK_MARKS>;
var<private> letters: u32;

fn add(letter: u32) {
    if (letters + 1u < TICK_MARKS) {
        label[letters] = letter;
        letters++;
    }
}

fn add_number(number: i32, decimals: i32, style: u32) {
    if (number < 0) {
        add(45u + style);
    }
    let size = u32(abs(number));
    var power = 1u;
    var place = 0;
    while (place < 9 && (place < decimals || size / power >= 10u)) {
        power *= 10u;
        place++;
    }
    for (; place >= 0; place--) {
        add(48u + size / power % 10u + style);
        if (place == decimals && decimals > 0) {
            add(46u);
        }
        power = max(power / 10u, 1u);
    }
}

// Of the value `number` × 10^`exponent`, on a ruler whose greatest value has the exponent `order`.
fn write_label(number: i32, exponent: i32, order: i32) {
    if (order >= -3 && order <= 4) {
        add_number(number * i32(round(pow(10.0, f32(max(exponent, 0))))), max(-exponent, 0), 0u);
    } else if (number == 0) {
        add(48u);
    } else {
        add_number(number, order - exponent, 0u);
        add(TIMES);
        add_number(10, 0, 0u);
        add_number(order, 0, SUPERSCRIPT);
    }
}

fn order_of(x: f32) -> i32 {
    return i32(floor(log2(x) * 0.30103 + 1e-4));
}

fn size_of(letter: u32) -> f32 {
    return select(1.0, 0.7, letter >= SUPERSCRIPT);
}

fn advance_of(letter: u32) -> f32 {
    return font[letter % SUPERSCRIPT - 32u].z * size_of(letter);
}

fn set_label(first_mark: u32, ruler: Ruler, anchor: vec2f) {
    var width = -2.0;
    for (var i = 0u; i < letters; i++) {
        width += advance_of(label[i]);
    }
    let unit = min(legend.unit, ruler.room / width);
    let half = 0.5 * unit * vec2f(width, 10.0);
    let centre = anchor + half * clamp(1.5 * ruler.outward, vec2f(-1.0), vec2f(1.0));
    if (any(centre < half) || any(centre + half > legend.size)) {
        return;
    }
    var pen = floor(centre + vec2f(-half.x, half.y)) + 0.5;
    for (var i = 0u; i < letters; i++) {
        let size = size_of(label[i]);
        let raised = pen - vec2f(0.0, 19.0 * (1.0 - size) * unit);
        marks[first_mark + i] = Mark(raised, vec2f(size * unit, 0.0), label[i] % SUPERSCRIPT, 0u);
        pen.x += advance_of(label[i]) * unit;
    }
}

@compute @workgroup_size(TICKS)
fn place_ticks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) tick: u32) {
    let first_mark = (group.x * TICKS + tick) * TICK_MARKS;
    for (var i = 0u; i < TICK_MARKS; i++) {
        marks[first_mark + i].kind = 0u;
    }
    let ruler = rulers[group.x];
    let low = min(ruler.range.x, ruler.range.y);
    let high = max(ruler.range.x, ruler.range.y);
    let greatest = max(abs(low), abs(high));

    // Steps of 1, 2 or 5 times a power of ten, far enough apart for the labels.
    let is_plain = order_of(greatest) >= -3 && order_of(greatest) <= 4;
    let gap = legend.unit * mix(48.0, select(100.0, 62.0, is_plain), abs(ruler.outward.y));
    let pixels = distance(ruler.start.xy / ruler.start.z, ruler.end.xy / ruler.end.z);
    let steps = clamp(pixels / gap, 2.5, 10.0);
    let wanted = max(high / steps - low / steps, max(ruler.least_step, 1e-6 * greatest));
    var exponent = order_of(wanted);
    let leading = wanted / pow(10.0, f32(exponent));
    var digit = select(select(5, 2, leading < 2.7), 1, leading < 1.3);
    if (leading > 6.5) {
        digit = 1;
        exponent++;
    }
    let step = f32(digit) * pow(10.0, f32(exponent));
    let first = i32(ceil(low / step - 1e-3));
    let last = i32(floor(high / step + 1e-3));
    let index = first + i32(tick);
    if (index > last || (index == 0 && ruler.skips_zero != 0u)) {
        return;
    }

    let ends = ruler.range / step;
    let at = mix(ruler.start, ruler.end, saturate((f32(index) - ends.x) / (ends.y - ends.x)));
    let foot = floor(at.xy / at.z) + 0.5;
    marks[first_mark] = Mark(foot, ruler.outward * 4.0 * legend.unit, LINE, 0u);
    write_label(index * digit, exponent, exponent + order_of(f32(max(max(abs(first), abs(last)), 1) * digit)));
    set_label(first_mark + 1u, ruler, foot + ruler.outward * 9.0 * legend.unit);
}
