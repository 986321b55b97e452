// A tour of Rust's standard library. It unwinds only where panics do.
use std::cell::RefCell;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fmt;
use std::future::Future;
use std::hint::black_box;
use std::io::{BufRead, Cursor, Write};
use std::rc::Rc;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock, mpsc};
use std::task::{Context, Poll, Waker};

#[derive(Debug, Clone, PartialEq)]
enum Tree {
    Leaf(f64),
    Named { name: String, children: Vec<Tree> },
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Tree::Leaf(x) => write!(f, "{x:+.3e}"),
            Tree::Named { name, children } => {
                write!(f, "{name}({})", children.iter().map(Tree::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

fn collections() {
    let mut seed = black_box(12345u64);
    let mut values: Vec<i32> = (0..500)
        .map(|_| {
            seed = seed.wrapping_mul(6364136223846793005).rotate_left(17) ^ 0x9e37;
            (seed % 2001) as i32 - 1000
        })
        .collect();
    let mut groups: HashMap<i32, Vec<i32>> = HashMap::new();
    for &value in &values {
        groups.entry(value.rem_euclid(7)).or_default().push(value);
    }
    let sums: BTreeMap<_, i32> = groups.iter().map(|(key, group)| (*key, group.iter().sum())).collect();
    let mut queue: VecDeque<_> = values.iter().copied().collect::<BinaryHeap<_>>().into_sorted_vec().into();
    queue.rotate_left(498);
    values.sort_by_key(|value| value.abs());
    values.dedup();
    println!("{sums:?} {:?} {:?}", queue.range(..4).collect::<Vec<_>>(), &values[..5]);
}

fn text() -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    writeln!(bytes, "Größe: 12.5\nStraße: -3e4\nnone: x")?;
    for line in Cursor::new(bytes).lines() {
        let line = line?;
        let (name, value) = line.split_once(": ").ok_or("no colon")?;
        println!("{:>8} {}", name.to_uppercase(), value.parse::<f64>()?);
    }
    Ok(())
}

fn numbers() {
    let (wide, x) = black_box((0x0123_4567_89ab_cdef_fedc_ba98_7654_3210u128, -2.5f64));
    println!("{} {:?} {} {}", wide / 1_000_003, (wide as i128).checked_mul(1000), wide.isqrt(), wide.reverse_bits());
    println!("{} {} {} {} {}", x as u8, (x * 1e40) as i128, f64::NAN as i32, wide as f32, (wide as f64) as u128);
    println!("{} {} {} {} {:?}", x.round_ties_even(), x.powi(5), x.mul_add(x, 1.0), x.max(f64::NAN), x.total_cmp(&-0.0));
    let bytes = black_box([200u8; 67]);
    println!("{} {}", bytes.iter().fold(0u8, |a, b| a.saturating_add(*b)), bytes.iter().map(|&b| b as u32).sum::<u32>());
}

fn threads() {
    thread_local!(static OWN: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) });
    static FIRST: OnceLock<String> = OnceLock::new();
    let (total, highest) = (AtomicU64::new(0), AtomicU8::new(0));
    let shared = Arc::new((Mutex::new(0), RwLock::new(3)));
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        for n in 1..=3u64 {
            let (sender, shared, total, highest) = (sender.clone(), shared.clone(), &total, &highest);
            scope.spawn(move || {
                OWN.with_borrow_mut(|own| own.extend(0..n * 10));
                total.fetch_add(OWN.with_borrow(|own| own.iter().sum()), Ordering::AcqRel);
                highest.fetch_max(n as u8 * 70, Ordering::Relaxed);
                *shared.0.lock().unwrap() += *shared.1.read().unwrap();
                sender.send(FIRST.get_or_init(|| "once".into()).len()).unwrap();
            });
        }
    });
    drop(sender);
    println!("{total:?} {highest:?} {:?} {}", shared.0, receiver.iter().sum::<usize>());
}

async fn after(mut turns: u32) -> u32 {
    let start = turns;
    std::future::poll_fn(|_| if turns == 0 { Poll::Ready(start) } else { (turns -= 1, Poll::Pending).1 }).await
}

fn futures() {
    let mut future = Box::pin(async { after(2).await * after(black_box(3)).await });
    let mut context = Context::from_waker(Waker::noop());
    let polls: Vec<_> = (0..6).map(|_| future.as_mut().poll(&mut context)).collect();
    println!("{polls:?}");
}

#[cfg(target_arch = "x86_64")]
fn processor() {
    use std::arch::{asm, x86_64::*};
    let mut n = black_box(20u64);
    unsafe {
        asm!("lea {0}, [{0} + 2*{0} + {1}]", "xor {2:e}, {2:e}", inout(reg) n, const 4, out(reg) _);
        asm!("cmp {}, 64", "je {}", in(reg) n, label { println!("jumped") });
        let bytes = _mm_loadu_si128(black_box(b"to be, or not to").as_ptr().cast());
        println!("{n} {:#x}", _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(b'o' as i8))));
    }
    println!("{} {}", is_x86_feature_detected!("sse2"), __cpuid(0).eax > 0);
    std::hint::spin_loop();
}

struct Noisy(Rc<RefCell<Vec<u32>>>, u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        self.0.borrow_mut().push(self.1);
    }
}

fn descend(log: &Rc<RefCell<Vec<u32>>>, depth: u32) -> u32 {
    let _noisy = Noisy(log.clone(), depth);
    if depth == 0 { [1, 2][black_box(2)] } else { descend(log, depth - 1) + 1 }
}

fn panics() {
    std::panic::set_hook(Box::new(|_| {}));
    let log = Rc::new(RefCell::new(Vec::new()));
    let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| descend(&log, 3)));
    println!("{:?} {:?}", caught.unwrap_err().downcast_ref::<String>(), log.borrow());
    println!("{}", std::thread::spawn(|| black_box(None::<u8>).unwrap()).join().is_err());
}

fn main() {
    let leaves = vec![Tree::Leaf(black_box(1234.5)), Tree::Leaf(-1e-9)];
    let tree = Tree::Named { name: "root".into(), children: leaves };
    println!("{tree} {tree:#?} {}", tree == tree.clone());
    collections();
    println!("{}", text().unwrap_err());
    numbers();
    threads();
    futures();
    #[cfg(target_arch = "x86_64")]
    processor();
    if cfg!(panic = "unwind") {
        panics();
    }
}
