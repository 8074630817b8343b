// Statements, and the order in which expressions are evaluated (9, 15.1).
var<private> trace: u32;

fn note(digit: u32) -> u32 {
    trace = trace * 10 + digit;
    return digit;
}

fn take() -> u32 {
    let all = trace;
    trace = 0;
    return all;
}

fn classify(x: u32) -> i32 {
    switch x {
        case 1, 2 { return 10; }
        case 3, default: { if x == 3 { break; } return 30; }
        case 4u {}
    }
    return 20;
}

@compute @workgroup_size(1)
fn main() {
    var list = array(0u, 0, 0);
    list[note(1)] = note(2) + note(3) * note(4);
    put(take()); // = 1234u
    list[note(2)] += note(5);
    put(vec2(take(), list[2])); // = 25u 5u
    trace = 1;
    put(trace + note(2)); // = 3u
    trace += note(3);
    put(take()); // = 15u
    _ = note(1) == 1 || note(2) == 2;
    _ = note(3) == 0 && note(4) == 4;
    _ = note(5) == 0 || note(6) == 6;
    _ = (note(7) == 0) & (note(8) == 8);
    put(take()); // = 135678u

    put(vec4(classify(2), classify(3), classify(4), classify(9))); // = 10 20 20 30
    var i = 0u;
    loop {
        var fresh: u32;
        fresh++;
        let step = fresh;
        if i == 1 { continue; }
        _ = note(i + 1);
        continuing {
            i += step;
            break if i == 4;
        }
    }
    put(take()); // = 134u
    for (var j = 0u; ; j++) {
        switch j {
            case 1 { continue; }
            default {}
        }
        if j > 3 { break; } else if j == 2 { _ = note(9); } else { _ = note(j + 1); }
    }
    while trace < 10000 { _ = note(7); }
    put(take()); // = 19477u
}
