use std::marker::PhantomData;

use memmap2::MmapMut;
use zerocopy::{FromBytes, IntoBytes, KnownLayout};

/// A large, zeroed array. Lookups all over it are bound by address translation unless it has huge
/// pages, so it asks for them.
pub struct HugeArray<T> {
    memory: MmapMut,
    element: PhantomData<T>,
}

impl<T: FromBytes + IntoBytes> HugeArray<T>
where
    [T]: KnownLayout<PointerMetadata = usize>,
{
    pub fn zeroed(length: usize) -> Self {
        let array = Self::sparse(length);
        // Without them it is only slower.
        #[cfg(target_os = "linux")]
        let _ = array.memory.advise(memmap2::Advice::HugePage);
        array
    }

    /// One with small pages, of which only those that are written take memory.
    pub fn sparse(length: usize) -> Self {
        let memory =
            MmapMut::map_anon(length * size_of::<T>()).expect("there is memory for the network");
        Self { memory, element: PhantomData }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        <[T]>::mut_from_bytes(&mut self.memory)
            .unwrap_or_else(|_| unreachable!("pages are aligned"))
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T]
    where
        T: zerocopy::Immutable,
    {
        <[T]>::ref_from_bytes(&self.memory).unwrap_or_else(|_| unreachable!("pages are aligned"))
    }
}
