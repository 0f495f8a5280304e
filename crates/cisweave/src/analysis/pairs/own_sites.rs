//! Takes the user's own sites in place of a scan, or beside one.

use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::dataset::{BackgroundKind, Dataset};
use crate::dna::DistinctNames;
use crate::dna::{Locus, Strand, base};
use crate::formats::genome::loose_name;
use crate::formats::sites::{Site, Sites};
use crate::motif::{Counts, Family, Library, MAX_WIDTH, Matrix, Motif};
use crate::report::words::{percent, share};
use crate::sites::{Given, GivenSite};
use crate::{Error, Result};

/// The most factors, which is about what a search of every pair can take.
const MAX_FACTORS: usize = 3000;
/// From this many factors on, the shares of the two sets that have any site differ by no more than this factor.
const MANY_FACTORS: usize = 10;
const MAX_IMBALANCE: f64 = 4.0;

/// Sites that were found by other means.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Your own sites")]
pub struct OwnSiteOptions {
    /// Use these sites in place of scanning: the output of scan, TOBIAS or Fi-NeMo, BED with the factor in
    /// column 4, or one factor's peaks. They must cover both sets. Repeat for several files
    #[arg(long, value_name = "BED")]
    pub sites: Vec<PathBuf>,
    /// Scan for the library's other motifs too
    #[arg(long)]
    pub also_scan: bool,
}

/// The sequences that lie on one reference, as (locus, index) in order of start, and the longest.
#[derive(Default)]
struct Stretches {
    sequences: Vec<(Locus, u32)>,
    longest: usize,
}

/// Finds the sequences that a site lies in, by their names or by their places in the genome.
struct Placer(Vec<Stretches>);

/// The place of a record that is named as `bedtools getfasta` names it, such as `peak::chr1:100-400(-)`.
fn place_in_name(name: &str, length: usize) -> Option<Locus> {
    let name = name.rsplit("::").next()?;
    let strand = if name.ends_with("(-)") { Strand::Minus } else { Strand::Plus };
    let (chromosome, span) = name.split('(').next()?.rsplit_once(':')?;
    let (start, end) = span.split_once('-')?;
    let span: Range<usize> = start.parse().ok()?..end.parse().ok()?;
    (span.len() == length).then(|| Locus { chromosome: chromosome.to_owned(), span, strand })
}

impl Placer {
    fn new(dataset: &Dataset, sites: &Sites) -> Result<Self> {
        let mut references: Vec<Stretches> = sites.references.iter().map(|_| Stretches::default()).collect();
        let mut by_loose_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        (sites.references.iter().enumerate())
            .for_each(|(index, name)| by_loose_name.entry(loose_name(name)).or_default().push(index));
        let mut add = |reference: usize, locus: Locus, sequence: usize| {
            let stretches = &mut references[reference];
            stretches.longest = stretches.longest.max(locus.span.len());
            stretches.sequences.push((locus, sequence as u32));
        };
        let mut named = vec![false; sites.references.len()];
        for (index, member) in dataset.members().iter().enumerate() {
            let (name, length) = (&member.sequence.name, member.sequence.letters.len());
            if let Some(reference) = sites.references.get_index_of(name) {
                if std::mem::replace(&mut named[reference], true) {
                    return Err(Error::usage(format!(
                        "both sets have a sequence named {name}, so --sites cannot say which one a site is in; give them distinct names"
                    )));
                }
                add(
                    reference,
                    Locus { chromosome: String::new(), span: 0..length, strand: Strand::Plus },
                    index,
                );
            } else if let Some(locus) = member.sequence.locus.clone().or_else(|| place_in_name(name, length))
            {
                for &reference in by_loose_name.get(&loose_name(&locus.chromosome)).into_iter().flatten() {
                    add(reference, locus.clone(), index);
                }
            }
        }
        let is_past_end = |site: &&Site| {
            named[site.reference as usize]
                && site.span.end as usize > references[site.reference as usize].longest
        };
        if let Some(site) = sites.rows.iter().find(is_past_end) {
            return Err(Error::usage(format!(
                "--sites has a site that ends at {} in {}, which has {} bases; positions in a named sequence count from its start",
                site.span.end,
                sites.references[site.reference as usize],
                references[site.reference as usize].longest
            )));
        }
        references
            .iter_mut()
            .for_each(|stretches| stretches.sequences.sort_by_key(|(locus, _)| locus.span.start));
        Ok(Self(references))
    }

    /// A site of this width in each sequence that holds all of it. A wider one is cut down around its summit.
    fn place(&self, site: &Site, width: usize) -> impl Iterator<Item = GivenSite> {
        let Stretches { sequences, longest } = &self.0[site.reference as usize];
        let start = if site.span.len() == width {
            site.span.start as usize
        } else {
            (site.summit as usize).saturating_sub(width / 2)
        };
        let earlier =
            sequences[..sequences.partition_point(|(locus, _)| locus.span.start <= start)].iter().rev();
        let holding = earlier.take_while(move |(locus, _)| locus.span.start + longest > start);
        holding.filter(move |(locus, _)| start + width <= locus.span.end).map(
            move |&(ref locus, sequence)| match locus.strand {
                Strand::Plus => {
                    GivenSite { sequence, start: (start - locus.span.start) as u32, strand: site.strand }
                }
                Strand::Minus => GivenSite {
                    sequence,
                    start: (locus.span.end - start - width) as u32,
                    strand: site.strand.flipped(),
                },
            },
        )
    }
}

/// A factor's width: that of its narrowest site, or for peaks the summit alone.
fn common_width(sites: &[&Site]) -> usize {
    let mut widths: Vec<usize> = sites.iter().map(|site| site.span.len()).collect();
    widths.sort_unstable();
    widths.get(widths.len() / 2).filter(|&&usual| usual <= MAX_WIDTH).map_or(1, |_| widths[0].max(1))
}

/// The library's motif of this width that a name stands for, as `scan`, `sites.bed` and TOBIAS name them.
fn known_motif(library: &Library, name: &str, width: usize) -> Option<usize> {
    let is_named = |motif: &Motif| {
        name.strip_suffix(&motif.id[..]).is_some_and(|start| start.is_empty() || start.ends_with(['|', '_']))
    };
    let named =
        library.motifs().iter().enumerate().filter(|(_, motif)| motif.width() == width && is_named(motif));
    named.max_by_key(|(_, motif)| motif.id.len()).map(|(index, _)| index)
}

/// The matrix of a factor's own sites.
fn counted(sites: &[GivenSite], width: usize, letters: &[&[u8]]) -> Result<Matrix> {
    let mut columns = vec![[0.0; 4]; width];
    for site in sites {
        let word = &letters[site.sequence as usize][site.start as usize..][..width];
        let word = if site.strand == Strand::Plus { word.to_vec() } else { base::reverse_complement(word) };
        base::count_into(&mut columns, base::encode(&word));
    }
    Ok(Matrix::Counts(Counts::try_from(columns).map_err(Error::usage)?))
}

impl OwnSiteOptions {
    /// The files' names, for a report.
    pub(super) fn title(&self) -> String {
        let names: Vec<_> =
            self.sites.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy())).collect();
        format!("the sites of {}", names.join(", "))
    }

    /// Reads the files, if there are any.
    pub(super) fn read(&self) -> Result<Option<Sites>> {
        if self.sites.is_empty() {
            return if self.also_scan { Err(Error::usage("--also-scan needs --sites")) } else { Ok(None) };
        }
        let mut sites = Sites::default();
        self.sites.iter().try_for_each(|path| sites.read(path))?;
        if sites.factors.len() > MAX_FACTORS {
            return Err(Error::usage(format!(
                "--sites names {} factors, and the limit is {MAX_FACTORS}; column 4 should name the factor and not the site",
                sites.factors.len()
            )));
        }
        Ok(Some(sites))
    }

    /// The motifs to search, and the sites of those that are not scanned. A factor that is not of the library gets a
    /// matrix from its sites, and a family of its own.
    pub(super) fn place(
        &self,
        sites: &Sites,
        dataset: &Dataset,
        library: &Library,
        notices: &mut Vec<String>,
    ) -> Result<(Library, Vec<Given>)> {
        if matches!(dataset.background_kind, BackgroundKind::Shuffles | BackgroundKind::MatchedWindows) {
            return Err(Error::usage(
                "--sites needs a --background that was searched for sites in the same way; against shuffles or random windows every factor would look enriched",
            ));
        }
        let (placer, letters) = (Placer::new(dataset, sites)?, dataset.letters());
        let mut by_factor: Vec<Vec<&Site>> = vec![Vec::new(); sites.factors.len()];
        sites.rows.iter().for_each(|site| by_factor[site.factor as usize].push(site));

        let (mut motifs, mut families) = (library.motifs().to_vec(), library.families().to_vec());
        let (mut ids, mut family_names) = (DistinctNames::default(), DistinctNames::default());
        motifs.iter().for_each(|motif| _ = ids.claim(&motif.id));
        families.iter().for_each(|family| _ = family_names.claim(&family.name));
        let (mut given, mut outside, mut is_searched) = (Vec::<Given>::new(), 0, [false; 2]);
        for (name, rows) in sites.factors.iter().zip(&by_factor) {
            let (width, mut placed) = (common_width(rows), Vec::new());
            for row in rows {
                let before = placed.len();
                placed.extend(placer.place(row, width));
                outside += usize::from(placed.len() == before);
                // A site where the two sets overlap does not show that the background was searched.
                let is_ours = |site: &GivenSite| (site.sequence as usize) < dataset.foreground().len();
                is_searched[usize::from(!placed[before..].iter().any(is_ours))] |= placed.len() > before;
            }
            if placed.is_empty() {
                continue;
            }
            let known =
                known_motif(library, name, width).filter(|_| rows.iter().all(|row| row.span.len() == width));
            if let Some(same) = given.iter_mut().find(|given| Some(given.motif) == known) {
                same.sites.extend(placed);
                continue;
            }
            if known.is_none() {
                families.push(Family { name: family_names.claim(name), members: vec![motifs.len()] });
                let id = ids.claim(&name.replace(char::is_whitespace, "_"));
                motifs.push(Motif { id, name: name.clone(), matrix: counted(&placed, width, &letters)? });
            }
            given.push(Given {
                motif: known.unwrap_or(motifs.len() - 1),
                sites: placed,
                is_graded: known.is_some(),
            });
        }
        check_both_sets(dataset, &given, is_searched, sites)?;
        notices.extend((outside > 0).then(|| {
            format!("{outside} of {} given sites lie in no sequence that was used", sites.rows.len())
        }));

        if self.also_scan {
            let description = format!("{} and {}", library.description(), self.title());
            return Ok((Library::with_families(description, motifs, families), given));
        }
        given.sort_by_key(|given| given.motif);
        let kept: Vec<usize> = given.iter().map(|given| given.motif).collect();
        for family in &mut families {
            family.members =
                family.members.iter().filter_map(|member| kept.binary_search(member).ok()).collect();
        }
        families.retain(|family| !family.members.is_empty());
        given.iter_mut().enumerate().for_each(|(index, given)| given.motif = index);
        let motifs = kept.into_iter().map(|motif| motifs[motif].clone()).collect();
        Ok((Library::with_families(self.title(), motifs, families), given))
    }
}

/// A set that was never searched for sites would make every factor look enriched.
fn check_both_sets(dataset: &Dataset, given: &[Given], is_searched: [bool; 2], sites: &Sites) -> Result<()> {
    let sets = [("foreground", dataset.foreground()), ("background", dataset.background())];
    if let Some(((side, members), _)) =
        sets.into_iter().zip(is_searched).find(|&(_, is_searched)| !is_searched)
    {
        let sequence = &members[0].sequence;
        return Err(Error::usage(format!(
            "no site of --sites lies in the {side} alone: the sites are on {}, and its sequences are such as {}. Give the sites of both sets",
            sites.references.first().map_or("nothing", |name| name),
            sequence.locus.as_ref().map_or(sequence.name.clone(), Locus::to_string)
        )));
    }
    let mut has_site = vec![false; dataset.members().len()];
    given.iter().flat_map(|given| &given.sites).for_each(|site| has_site[site.sequence as usize] = true);
    let [ours, theirs] = <[_; 2]>::from(has_site.split_at(dataset.foreground().len()))
        .map(|side| share(side.iter().filter(|&&has| has).count(), side.len()));
    if given.len() >= MANY_FACTORS && ours.max(theirs) > MAX_IMBALANCE * ours.min(theirs) {
        return Err(Error::usage(format!(
            "{} of the foreground has a site of any of the {} factors of --sites, against {} of the background, so the two were not searched alike. Give the sites of both sets",
            percent(ours),
            given.len(),
            percent(theirs)
        )));
    }
    Ok(())
}
