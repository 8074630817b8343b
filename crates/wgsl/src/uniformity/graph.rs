//! The graph of one function. An edge says that its source is uniform only if its target is.

use crate::syntax::TokenId;

pub type Vertex = u32;

/// What a vertex stands for, where an explanation mentions it.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    None,
    Condition,
    Assignment,
    /// What a callee writes through a pointer.
    Written,
    /// This and the labels after it may be non-uniform in themselves.
    Input,
    Memory,
    Result,
    WrittenNonUniform,
}

#[derive(Clone, Copy)]
struct Entry {
    /// One more than the index of its latest edge, or 0.
    edge: u32,
    label: Label,
    token: TokenId,
    /// The latest search that reached it, and from where.
    search: u32,
    from: Vertex,
    /// Its place among the hubs, at which searches stop.
    hub: Option<u32>,
}

#[derive(Default)]
pub struct Graph {
    vertices: Vec<Entry>,
    /// A target, and the previous edge of the same source.
    edges: Vec<(Vertex, u32)>,
    search: u32,
    /// The steps of the analysis that leave no vertex or edge.
    pub work: usize,
    /// What the latest call of `reach` has found, nearest first.
    pub reached: Vec<Vertex>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.edges.clear();
        self.work = 0;
    }

    /// What the function has cost so far.
    #[inline]
    pub fn steps(&self) -> usize {
        self.work + 2 * self.vertices.len() + self.edges.len()
    }

    pub fn add(&mut self, label: Label, token: TokenId, targets: &[Vertex]) -> Vertex {
        let vertex = self.vertices.len() as Vertex;
        self.vertices.push(Entry { edge: 0, label, token, search: 0, from: vertex, hub: None });
        targets.iter().for_each(|&target| self.link(vertex, target));
        vertex
    }

    pub fn empty(&mut self) -> Vertex {
        self.add(Label::None, 0, &[])
    }

    /// A vertex that is uniform if both are. It must get no more edges.
    #[inline]
    pub fn join(&mut self, a: Vertex, b: Vertex) -> Vertex {
        if a == b { a } else { self.add(Label::None, 0, &[a, b]) }
    }

    pub fn link(&mut self, source: Vertex, target: Vertex) {
        let entry = &mut self.vertices[source as usize];
        self.edges.push((target, entry.edge));
        entry.edge = self.edges.len() as u32;
    }

    /// Forgets which vertices have been reached.
    pub fn begin_search(&mut self) {
        self.search += 1;
    }

    /// Visits what the search has not reached yet from a vertex. Returns the nearest that may be non-uniform.
    pub fn reach(&mut self, start: Vertex) -> Option<Vertex> {
        self.reached.clear();
        self.visit(start, start);
        let mut next = 0;
        while let Some(&vertex) = self.reached.get(next) {
            let entry = self.vertices[vertex as usize];
            let mut edge = if entry.hub.is_some() && vertex != start { 0 } else { entry.edge };
            while let Some(&(target, previous)) = self.edges.get((edge as usize).wrapping_sub(1)) {
                self.visit(target, vertex);
                edge = previous;
                self.work += 1;
            }
            next += 1;
        }
        self.reached.iter().copied().find(|&vertex| self.vertices[vertex as usize].label as u8 >= Label::Input as u8)
    }

    /// Makes hubs of the vertices from `first` on that several ways from the roots lead to, and returns them. If there
    /// are more than `most`, it makes none.
    pub fn make_hubs(&mut self, roots: impl Iterator<Item = Vertex>, first: Vertex, most: usize) -> Vec<Vertex> {
        self.begin_search();
        let (mut pending, mut hubs): (Vec<_>, Vec<_>) = (roots.collect(), Vec::new());
        while let Some(vertex) = pending.pop() {
            let entry = &mut self.vertices[vertex as usize];
            if std::mem::replace(&mut entry.search, self.search) != self.search {
                let edge = |number: u32| self.edges.get((number as usize).wrapping_sub(1));
                let edges = std::iter::successors(edge(entry.edge), |latest| edge(latest.1));
                pending.extend(edges.map(|edge| edge.0).filter(|&target| target >= first));
            } else if entry.hub.is_none() {
                entry.hub = Some(hubs.len() as u32);
                hubs.push(vertex);
            }
        }
        if hubs.len() > most {
            hubs.drain(..).for_each(|vertex| self.vertices[vertex as usize].hub = None);
        }
        hubs
    }

    pub fn hub(&self, vertex: Vertex) -> Option<u32> {
        self.vertices[vertex as usize].hub
    }

    fn visit(&mut self, vertex: Vertex, from: Vertex) {
        let entry = &mut self.vertices[vertex as usize];
        if entry.search != self.search {
            (entry.search, entry.from) = (self.search, from);
            self.reached.push(vertex);
        }
    }

    /// The labels on the way from the start of the latest `reach` to a vertex.
    pub fn path(&self, end: Vertex) -> Vec<(Label, TokenId)> {
        let previous = |&vertex: &Vertex| Some(self.vertices[vertex as usize].from).filter(|&from| from != vertex);
        let entries = std::iter::successors(Some(end), previous).map(|vertex| self.vertices[vertex as usize]);
        let mut path: Vec<_> =
            entries.filter(|entry| entry.label != Label::None).map(|entry| (entry.label, entry.token)).collect();
        path.reverse();
        path
    }
}
