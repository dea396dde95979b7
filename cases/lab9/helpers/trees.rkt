#lang racket/base
;; What the cases of problems 7 to 10 are written in. A tree is sketched as '() for the empty
;; one, '(5) for a single node and '(5 LEFT RIGHT) otherwise, and is then built in the student's
;; own data definition. `junk` stands for something that is neither a number nor a tree.

(require racket/list
         fairmark
         "evidence.rkt"
         "plain-tree.rkt"
         "representation.rkt")

(provide on-tree on-other-value left-chain right-chain bushy spoiled
         node-count values-out-of-range values-out-of-order drawn-values large-tree-facts)

(stateless!)

;; ---- Trees to give to the student's functions

;; A tree too large to print.
(struct described (text plain))

(define (left-chain size)
  (described (format "a search tree of ~a nodes, each the left child of the last" size)
             (for/fold ([below #f]) ([value (in-range 1 (add1 size))]) (plain-node value below #f))))

(define (right-chain size)
  (described (format "a search tree of ~a nodes, each the right child of the last" size)
             (for/fold ([below #f]) ([value (in-range size 0 -1)]) (plain-node value #f below))))

(define (bushy size)
  (described (format "a search tree of ~a nodes, as short as can be" size)
             (let span ([low 1] [high size])
               (define middle (quotient (+ low high) 2))
               (and (<= low high)
                    (plain-node middle (span low (sub1 middle)) (span (add1 middle) high))))))

;; The last value left of the root grows past the root's, and past no other that is above it.
(define (spoiled large)
  (define root (described-plain large))
  (define (raise-last this)
    (if (tree-right this)
        (plain-node (tree-value this) (tree-left this) (raise-last (tree-right this)))
        (plain-node (add1 (tree-value root)) (tree-left this) #f)))
  (described (format "~a, but for one value deep on the left that is above the root's"
                     (described-text large))
             (plain-node (tree-value root) (raise-last (tree-left root)) (tree-right root))))

;; Many students test for their empty tree with `symbol?` or the like, which is let pass.
(define (could-be-empty? way value)
  (for/or ([kind? (list symbol? string? boolean? number? null?)])
    (and (kind? value) (kind? (representation-empty way)))))

(define (junk-for way)
  (if (could-be-empty? way "oak") 'oak "oak"))

(define (sketch->plain sketch junk)
  (cond [(null? sketch) #f]
        [(eq? sketch 'junk) (intruder junk)]
        [else (apply plain-node
                     (if (eq? (car sketch) 'junk) junk (car sketch))
                     (map (λ (subtree) (sketch->plain subtree junk)) (cdr sketch)))]))

(define (oriented way plain)
  (if (first-is-left? way) plain (mirror plain)))

;; What the student's function gives for a tree.
(define (on-tree name sketch)
  (define function (student name))
  (define way (representation-for name))
  (define plain
    (if (described? sketch) (described-plain sketch) (sketch->plain sketch (junk-for way))))
  (define data (attempt (λ () (encode way (oriented way plain))) #:steps 10000000))
  (cond [(described? sketch) (shown! (format "(~a T), where T is ~a," name (described-text sketch)))]
        [(not (failed? data)) (shown! (format "(~a ~a)" name (show data 1500)))])
  (cond [(not (failed? data)) (function data)]
        ;; A constructor with a guard has made the check for `bst?`.
        [(and (eq? name 'bst?) (not (described? sketch))) (refused-by-guard way)]
        [else (undecided "The tree's constructor refuses a test tree.")]))

(define (refused-by-guard way)
  (when (failed? (attempt (λ () (encode way (oriented way (plain-node 2 (plain-node 1) #f))))))
    (undecided "The tree's constructor refuses a test tree."))
  #f)

;; What `bst?` gives for something that is no tree. One that happens to be theirs is exchanged.
(define (on-other-value value)
  (define function (student 'bst?))
  (define way (representation-for 'bst?))
  (define is-theirs?
    (or (could-be-empty? way value)
        (not (eq? (decode way value) 'not-a-tree))
        (and (real? value) (numbers-are-leaves? way))))
  (define stranger (if is-theirs? #\x value))
  (shown! (format "(bst? ~a)" (show stranger)))
  (function stranger))

;; ---- Facts about what `random-bst` returns

;; Applies `fact` to the values from left to right. `subject` words the fact, around the call.
(define (about-result subject size bound fact)
  (define call (format "(random-bst ~a ~a)" size bound))
  (shown! call)
  (define data ((student 'random-bst) size bound))
  (define way (representation-of-results))
  (define plain (decode way data))
  (note! (format "The result was ~a" (show data)))
  (cond [(not (eq? plain 'not-a-tree))
         (shown! (format subject call))
         (fact (if (first-is-left? way) (in-order plain) (reverse (in-order plain))))]
        [(vouched-for? data)
         (undecided (format "~a returns ~a, which bst? accepts but no other tree is built like."
                            call (show data 200)))]
        [else 'not-a-tree]))

(define (node-count size bound)
  (about-result "Counting the nodes of ~a" size bound length))

;; A tree with no nodes must not pass for having no faults.
(define ((first-faults find) numbers)
  (if (null? numbers)
      'no-nodes
      (let ([faults (find numbers)]) (take faults (min 5 (length faults))))))

(define ((outside bound) numbers)
  (filter-not (λ (number) (<= 0 number (sub1 bound))) numbers))

(define (misplaced numbers)
  (for/list ([one (in-list numbers)] [next (in-list (cdr numbers))] #:when (> one next)) one))

(define (values-out-of-range size bound)
  (about-result (format "Looking in ~~a for values outside 0 to ~a" (sub1 bound))
                size bound (first-faults (outside bound))))

(define (values-out-of-order size bound)
  (about-result "Looking in ~a for values that lie left of a smaller one"
                size bound (first-faults misplaced)))

(define (drawn-values size bound)
  (about-result "~a" size bound values))

(define (large-tree-facts size bound)
  (about-result "Asking of ~a its size, whether it is in order and whether it is in range" size bound
                (λ (numbers)
                  (list (length numbers) (ascending? numbers) (null? ((outside bound) numbers))))))
