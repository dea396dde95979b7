#lang racket/base
;; Works out from examples how binary trees are represented. Any two places in an example might
;; hold its subtrees. A guess stands if, followed all the way down, it leaves only one empty
;; tree and at most one kind of leaf, and every number in a node can be accounted for. A guess
;; that lets nodes differ in their labels is preferred only where it explains more nodes.

(require racket/list
         fairmark
         "plain-tree.rkt"
         "representation.rkt"
         "template.rkt")

(provide infer-representations
         could-be-empty?)

(define most-seeds 10)
(define most-guesses 6)

;; The representations that explain some of the examples, likeliest first.
(define (infer-representations examples #:seeds [seeds most-seeds])
  (define usable (sort (filter weight examples) > #:key weight #:cache-keys? #t))
  (define guesses
    (for*/list ([seed (first-few usable seeds)]
                [guess (let ([direct (guesses-from seed usable)])
                         (if (null? direct) (wrapped-guesses seed usable) direct))])
      guess))
  (first-few (remove-duplicates (map guess-representation (sort guesses likelier?)) alike?)
             most-guesses))

(define (first-few items count)
  (take items (min count (length items))))

;; `merits` are compared in turn, and more is better.
(struct guess (representation merits))

(define (likelier? one other)
  (for/first ([mine (guess-merits one)] [theirs (guess-merits other)] #:unless (= mine theirs))
    (> mine theirs)))

(define (alike? one other)
  (define probe (plain-node 2 (plain-node 1) #f))
  (define same? (attempt (λ () (same-data? (encode one probe) (encode other probe)))))
  (eq? same? #t))

(define (guesses-from seed examples)
  (for*/list ([paths (hole-pairs seed)]
              [labelled? '(#f #t)]
              [node (in-value (carve seed paths labelled?))]
              #:when (and node (positive? (template-slots node)))
              [found (explain node seed examples (map (λ (path) (names-along seed path)) paths))])
    found))

;; ---- Following one guess

;; What is left over where an example stops fitting the node template.
(define (ends-of node example)
  (define parts (take-apart node example))
  (if parts
      (append (ends-of node (vector-ref parts 0)) (ends-of node (vector-ref parts 1)))
      (list example)))

;; The ends in groups of one shape, each led by its template, or #f if they are too various.
(define (group-ends ends labelled? [groups '()])
  (cond [(> (length groups) 2) #f]
        [(null? ends) groups]
        [(carve (car ends) '() labelled?)
         => (λ (template)
              (define-values (alike others) (partition (λ (end) (take-apart template end)) ends))
              (group-ends others labelled? (cons (cons template alike) groups)))]
        [else #f]))

(struct endings (empty leaf))

;; The empty tree, in a box since it may be #false, and the template of a leaf. Either may be #f.
(define (endings-of node examples)
  (define ends (append-map (λ (example) (ends-of node example)) examples))
  (define groups (group-ends ends (template-labelled? node)))
  (define (numberless? group) (zero? (template-slots (car group))))
  (define (constant? group) (andmap (λ (end) (same-data? (cadr group) end)) (cdr group)))
  (and groups
       (let* ([empty (or (findf numberless? groups) (findf constant? groups))]
              [leaves (remq empty groups)])
         (and (<= (length leaves) 1)
              (not (ormap numberless? leaves))
              (not (misses-a-node? node ends))
              (endings (and empty (box (cadr empty))) (and (pair? leaves) (caar leaves)))))))

;; An end that is built like a node is a node that the template fails to fit, unless all the ends
;; are that one value: an empty tree may be a node with a mark.
(define (misses-a-node? node ends)
  (and (ormap (λ (end) (built-like? node end)) ends)
       (or (null? (cddr ends))
           (not (andmap (λ (end) (same-data? (car ends) end)) (cdr ends))))))

;; Other examples may be of other types, or wrong on purpose, so only those that fit are taken.
(define (explain node seed examples names)
  (define evidence
    (and (endings-of node (list seed))
         (for/fold ([taken (list seed)])
                   ([example (remq seed examples)] #:when (take-apart node example))
           (if (endings-of node (cons example taken)) (cons example taken) taken))))
  (define found (and evidence (endings-of node evidence)))
  (for*/list ([empty (cond [(not found) '()]
                           [(endings-empty found) (list (unbox (endings-empty found)))]
                           [else (filter could-be-empty? examples)])]
              [readings (in-value (readings-of node empty (endings-leaf found) evidence names))]
              #:when (= (length readings) 1))
    (car readings)))

;; For examples that end in leaves all round, and so never show the empty tree inside them.
(define (could-be-empty? example)
  (let ([template (carve example '())])
    (and template (zero? (template-slots template)) (<= (template-weight template) 3))))

;; One guess for each choice of the slots that hold the value, where all other slots make sense.
(define (readings-of node empty leaf evidence names)
  (for*/list ([value-slot (template-slots node)]
              [leaf-slot (if leaf (template-slots leaf) 1)]
              [seen (in-value (sightings node value-slot leaf leaf-slot empty evidence))]
              [node-variant (in-value (variant-for node value-slot (filter (seen-as node) seen)))]
              [leaf-variant
               (in-value (and leaf (leaf-variant-for leaf leaf-slot (filter (seen-as leaf) seen))))]
              #:when (and node-variant (or leaf-variant (not leaf))))
    (define childless?
      (for/or ([it (filter (seen-as node) seen)]) (= (size-of (sighting-plain it)) 1)))
    (guess (representation empty node-variant leaf-variant childless? #f names)
           (list (length seen)
                 (if (template-labelled? node) 0 1)
                 (if leaf 0 1)
                 (- (count (λ (path) (eq? (last path) 'rest)) names))
                 (- (template-weight node))))))

;; A node of some example: its plain form and the numbers in its slots.
(struct sighting (template plain numbers))

(define ((seen-as template) it)
  (eq? (sighting-template it) template))

(define (sightings node value-slot leaf leaf-slot empty examples)
  (define seen '())
  (define (note! template numbers slot . subtrees)
    (define plain (apply plain-node (list-ref numbers slot) subtrees))
    (set! seen (cons (sighting template plain numbers) seen))
    plain)
  (define (visit data)
    (cond [(take-apart node data)
           => (λ (parts)
                (note! node (cddr (vector->list parts)) value-slot
                       (visit (vector-ref parts 0)) (visit (vector-ref parts 1))))]
          [(same-data? empty data) #f]
          [else (note! leaf (vector->list (take-apart leaf data)) leaf-slot)]))
  (for-each visit examples)
  seen)

;; ---- Accounting for numbers

(define (formulas-for slot seen)
  (define constant (list-ref (sighting-numbers (car seen)) slot))
  (filter (λ (formula)
            (for/and ([it seen])
              (= (formula (sighting-plain it)) (list-ref (sighting-numbers it) slot))))
          (cons (λ (_) constant) summaries)))

(define (variant-by choose template value-slot seen)
  (define formulas
    (for/list ([slot (template-slots template)])
      (if (eqv? slot value-slot) tree-value (choose (formulas-for slot seen)))))
  (and (andmap values formulas) (variant template formulas)))

;; Where two formulas fit, the examples are too few to tell which is meant.
(define (variant-for template value-slot seen)
  (variant-by (λ (fitting) (and (= (length fitting) 1) (car fitting))) template value-slot seen))

;; All formulas that fit a few leaves agree on every leaf.
(define (leaf-variant-for template value-slot seen)
  (variant-by (λ (fitting) (and (pair? fitting) (car fitting))) template value-slot seen))

;; ---- A struct around the whole tree

(define (wrapped-guesses seed examples)
  (for*/list ([position (if (pair? seed) 0 (length (parts-of seed)))]
              [wrapper (in-value (carve seed (list (list position))))]
              #:when wrapper
              [opened (in-value (filter-map (λ (example) (take-apart wrapper example)) examples))]
              [inner (guesses-from (vector-ref (take-apart wrapper seed) 0)
                                   (map (λ (parts) (vector-ref parts 0)) opened))]
              [outer (in-value (wrapper-variant wrapper (guess-representation inner) opened))]
              #:when outer)
    (guess (struct-copy representation (guess-representation inner) [wrapper outer])
           (guess-merits inner))))

(define (wrapper-variant wrapper inner opened)
  (define seen
    (for*/list ([parts opened]
                [plain (in-value (decode inner (vector-ref parts 0)))]
                #:when (tree? plain))
      (sighting wrapper plain (cdr (vector->list parts)))))
  (and (pair? seen) (variant-for wrapper #f seen)))
