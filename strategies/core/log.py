"""An immutable sequence that is cheap to add to, however long it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from operator import iadd
from typing import overload

PAGE = 128  # items; adding one copies only the last page, and earlier versions share the full ones


@dataclass(frozen=True)
class Log[Item]:
    full_pages: tuple[tuple[Item, ...], ...] = ()
    last_page: tuple[Item, ...] = ()

    def plus(self, item: Item) -> Log[Item]:
        if len(self.last_page) < PAGE:
            return Log(self.full_pages, (*self.last_page, item))
        return Log((*self.full_pages, self.last_page), (item,))

    def __len__(self) -> int:
        return PAGE * len(self.full_pages) + len(self.last_page)

    def __iter__(self) -> Iterator[Item]:
        return chain(*self.full_pages, self.last_page)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            if step < 0:
                return list(self)[index]
            first = start // PAGE
            items = reduce(iadd, (*self.full_pages, self.last_page)[first : stop // PAGE + 1], list[Item]())
            return items[start - first * PAGE : max(stop - first * PAGE, 0) : step]
        page, place = divmod(range(len(self))[index], PAGE)
        return self.full_pages[page][place] if page < len(self.full_pages) else self.last_page[place]
