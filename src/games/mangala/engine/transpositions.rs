//! What a search of limited depth has learnt of each layout.

use super::layout::Layout;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub lower: i16,
    pub upper: i16,
    pub depth: u8,
    pub best_pit: u8,
}

/// Plain integers, so that the allocator can hand over zeroed pages without touching them.
pub(crate) struct Transpositions(Vec<[u32; 4]>);

impl Transpositions {
    /// From 16 KiB to 32 MiB.
    pub fn for_search_of(positions: u64) -> Transpositions {
        let entries = positions.clamp(1 << 10, 1 << 21) as usize;
        Transpositions(vec![[0; 4]; entries.next_power_of_two()])
    }

    #[inline]
    fn index(&self, [a, b, c]: [u32; 3]) -> usize {
        let mixed = (u64::from(a) << 32 | u64::from(b))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
            ^ u64::from(c);
        (mixed.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 40) as usize & (self.0.len() - 1)
    }

    #[inline]
    pub fn get(&self, layout: Layout) -> Option<Entry> {
        let key = words(layout);
        let [a, b, c, packed] = self.0[self.index(key)];
        let bound = |shift: u32| (packed >> shift & 0x3ff) as i16 - 512;
        ([a, b, c] == key).then(|| Entry {
            lower: bound(0),
            upper: bound(10),
            best_pit: (packed >> 20 & 7) as u8,
            depth: (packed >> 24) as u8,
        })
    }

    #[inline]
    pub fn put(
        &mut self,
        layout: Layout,
        Entry {
            lower,
            upper,
            depth,
            best_pit,
        }: Entry,
    ) {
        let packed = (lower + 512) as u32
            | ((upper + 512) as u32) << 10
            | u32::from(best_pit) << 20
            | u32::from(depth) << 24;
        let key @ [a, b, c] = words(layout);
        let index = self.index(key);
        self.0[index] = [a, b, c, packed];
    }
}

/// The mover's pits, then the opponent's, four to a word.
#[inline]
fn words(Layout { own, opposing }: Layout) -> [u32; 3] {
    let middle = own >> 32 | opposing << 16;
    [own as u32, middle as u32, (opposing >> 16) as u32]
}
